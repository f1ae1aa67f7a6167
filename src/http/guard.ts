import type { LookupAddress } from "node:dns";
import { lookup } from "node:dns/promises";
import { BlockList, isIP, type LookupFunction } from "node:net";
import { PRIVATE_ADDRESS } from "./failure.js";

/** Gives every address of a host name. */
export type Resolver = (hostname: string) => Promise<LookupAddress[]>;

function subnets(...ranges: string[]): BlockList {
  const list = new BlockList();
  for (const range of ranges) {
    const [address = "", bits] = range.split("/");
    const isV4 = isIP(address) === 4;
    list.addSubnet(address, Number(bits), isV4 ? "ipv4" : "ipv6");
    // NAT64 carries an IPv4 address inside an IPv6 one. BlockList knows only the `::ffff:` form by itself.
    if (isV4) list.addSubnet(`64:ff9b::${address}`, 96 + Number(bits), "ipv6");
  }
  return list;
}

const LINK_LOCAL = subnets("169.254.0.0/16", "fe80::/10");
const PRIVATE = subnets(
  ...["0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "172.16.0.0/12", "192.0.0.0/24", "192.168.0.0/16"],
  ...["198.18.0.0/15", "224.0.0.0/3", "::/96", "64:ff9b:1::/48", "fc00::/7", "fec0::/10", "ff00::/8"],
);

/** 0 is public, 1 private or loopback, and 2 link-local, where cloud machines keep their credentials. */
export function privacyOf(address: string): number {
  const family = isIP(address) === 4 ? "ipv4" : "ipv6";
  return LINK_LOCAL.check(address, family) ? 2 : Number(PRIVATE.check(address, family));
}

function refusal(): Error {
  return Object.assign(new Error(PRIVATE_ADDRESS.reason), { code: PRIVATE_ADDRESS.kind });
}

function withoutBrackets(hostname: string): string {
  return hostname.startsWith("[") ? hostname.slice(1, -1) : hostname;
}

interface Target {
  privacy: number;
  addresses: LookupAddress[];
}

/** Keeps requests away from addresses that are more private than the target's own. */
export class AddressGuard {
  readonly #targetHost: string;
  readonly #resolver: Resolver;
  /** Settled once, so that a later DNS answer cannot make a public target private. */
  #target: Promise<Target> | undefined;

  constructor(targetHost: string, resolver: Resolver = (hostname) => lookup(hostname, { all: true })) {
    this.#targetHost = withoutBrackets(targetHost);
    this.#resolver = resolver;
  }

  /**
   * Refuses what `lookup` will never see: IP literals, and names that a proxy resolves.
   * A name that only the proxy can resolve is left to the proxy.
   */
  async admit(hostname: string, mayUseProxy: boolean): Promise<void> {
    const host = withoutBrackets(hostname);
    if (!mayUseProxy && !isIP(host)) return;
    const { privacy } = await this.#settleTarget();
    if (host === this.#targetHost) return;
    const addresses = await this.#resolve(host).catch(() => []);
    if (addresses.some(({ address }) => privacyOf(address) > privacy)) throw refusal();
  }

  /** For sockets, so that the address checked is the address connected to. */
  readonly lookup: LookupFunction = (hostname, { all }, callback) => {
    this.#allowedAddresses(hostname).then(
      (addresses) => (all ? callback(null, addresses) : callback(null, addresses[0].address, addresses[0].family)),
      (error) => callback(error, ""),
    );
  };

  async #allowedAddresses(host: string): Promise<[LookupAddress, ...LookupAddress[]]> {
    // A failed first look-up of the target settles nothing: no reply has been read yet, and a retry may succeed.
    if (host === this.#targetHost && !this.#target) {
      const found = await this.#resolve(host);
      this.#target ??= Promise.resolve(targetAt(found));
    }
    const target = await this.#settleTarget();
    // A private target stays at its first addresses, or it could move to a public server and keep its rights.
    const found = host === this.#targetHost && target.privacy > 0 ? target.addresses : await this.#resolve(host);
    const [first, ...rest] = found.filter(({ address }) => privacyOf(address) <= target.privacy);
    if (!first) throw refusal();
    return [first, ...rest];
  }

  #settleTarget(): Promise<Target> {
    this.#target ??= this.#resolve(this.#targetHost).then(targetAt, () => targetAt([]));
    return this.#target;
  }

  async #resolve(host: string): Promise<LookupAddress[]> {
    const family = isIP(host);
    return family ? [{ address: host, family }] : this.#resolver(host);
  }
}

/** A target is as public as its most public address. */
function targetAt(addresses: LookupAddress[]): Target {
  const levels = addresses.map(({ address }) => privacyOf(address));
  return { privacy: levels.length === 0 ? 0 : Math.min(...levels), addresses };
}
