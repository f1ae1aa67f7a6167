import type { Finding } from "../../base/finding.js";
import { countOf, formatNumber } from "../../base/wording.js";
import { findingsCsv } from "../findings-csv.js";
import type { EmbeddedGroup } from "../html/finding-row.js";
import { find } from "./dom.js";
import { type Filter, RuleList } from "./rule-list.js";

const form = find("#filters", HTMLFormElement);
const search = find("#search", HTMLInputElement);
const exportButton = find("#export", HTMLButtonElement);
const status = find("#matches", HTMLElement);

async function unpack(): Promise<EmbeddedGroup[]> {
  const binary = atob(find("#data", HTMLScriptElement).text);
  const bytes = new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function currentFilter(): Filter {
  const fields = new FormData(form);
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  return { words, severity: String(fields.get("severity")), rule: String(fields.get("rule")) };
}

function download(findings: Finding[]): void {
  const link = document.createElement("a");
  // Excel reads UTF-8 only after a byte order mark.
  link.href = URL.createObjectURL(new Blob(["\ufeff", [...findingsCsv(findings)].join("")], { type: "text/csv" }));
  link.download = "sitemap-findings.csv";
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function enableFilters(groups: EmbeddedGroup[]): void {
  const lists = groups.map((group) => new RuleList(group));
  const total = groups.reduce((sum, { findings }) => sum + findings.length, 0);
  const update = (): void => {
    const filter = currentFilter();
    for (const list of lists) list.apply(filter);
    const matching = lists.reduce((sum, { matches }) => sum + matches.length, 0);
    const share = `${formatNumber(matching)} of ${countOf(total, "finding")}`;
    status.textContent = matching === total ? "" : matching === 0 ? "No finding matches." : share;
    exportButton.disabled = matching === 0;
  };
  form.addEventListener("input", update);
  form.addEventListener("submit", (event) => event.preventDefault());
  exportButton.addEventListener("click", () => download(lists.flatMap(({ matches }) => matches)));
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    search.focus();
  });
  // A link to a rule must show it, even if it is closed or filtered out.
  for (const link of document.querySelectorAll<HTMLAnchorElement>(".priorities li a")) {
    link.addEventListener("click", () => {
      form.reset();
      update();
      find(link.hash, HTMLDetailsElement).open = true;
    });
  }
  form.hidden = false;
}

function openAllForPrint(): void {
  const closed = [...document.querySelectorAll("details")].filter(({ open }) => !open);
  const setOpen = (open: boolean): void => {
    for (const details of closed) details.open = open;
  };
  setOpen(true);
  window.addEventListener("afterprint", () => setOpen(false), { once: true });
}

window.addEventListener("beforeprint", openAllForPrint);
unpack()
  .then(enableFilters)
  .catch(() => {
    status.textContent = "This browser cannot load the full list, so only the first findings of each rule are shown.";
  });
