// Crawls a site with spider-rs at its own settings, and prints the addresses that it visited.
// Usage: spider-crawl.mjs ADDRESS
import { Website } from "@spider-rs/spider-rs";

const website = new Website(process.argv[2]).withRespectRobotsTxt(true).build();
await website.crawl();
console.log(website.getLinks().join("\n"));
