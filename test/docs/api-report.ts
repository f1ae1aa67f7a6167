// TypeScript 7 has no API to call, so the report uses the compiler inside ts-morph.
import { readFileSync } from "node:fs";
import { Project, ts } from "ts-morph";

const FLAGS = ts.TypeFormatFlags.NoTruncation | ts.TypeFormatFlags.UseAliasDefinedOutsideCurrentScope;

/** Every export of every subpath, with inherited members spelt out, then the types that those mention. */
export function apiReport() {
  const { exports } = JSON.parse(readFileSync("package.json", "utf8"));
  const entries = Object.entries(exports)
    .filter(([, file]) => file.endsWith(".js"))
    .map(([path, file]) => [path, file.replace(/\.js$/, ".d.ts")]);
  const options = { strict: true, module: ts.ModuleKind.NodeNext, lib: ["lib.es2023.d.ts"], types: ["node"] };
  const project = new Project({ compilerOptions: options });
  const roots = new Map(entries.map(([, file]) => [file, project.addSourceFileAtPath(file)]));
  const program = project.getProgram().compilerObject;
  const checker = program.getTypeChecker();
  const resolved = (symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);
  const isOurs = (node) => !node.getSourceFile().fileName.includes("node_modules");
  const seen = new Set();

  function mention(node) {
    const symbol = ts.isTypeReferenceNode(node) && resolved(checker.getSymbolAtLocation(node.typeName));
    if (symbol && !(symbol.flags & ts.SymbolFlags.TypeParameter) && symbol.declarations?.some(isOurs)) seen.add(symbol);
    ts.forEachChild(node, mention);
  }

  function written(node) {
    mention(node);
    return node
      .getText()
      .replace(/\/\*.*?\*\//gs, "")
      .replace(/^(export )?(default |declare )?/, "")
      .replace(/\s+/g, " ")
      .replace(/[;,]?$/, ";");
  }

  function describe(symbol) {
    const [declaration] = symbol.declarations;
    const type = checker.getDeclaredTypeOfSymbol(symbol);
    if (type.isUnion() && type.types.every((member) => member.isStringLiteral())) {
      return `type ${symbol.name} = ${type.types
        .map(({ value }) => `"${value}"`)
        .sort()
        .join(" | ")};`;
    }
    if (!ts.isInterfaceDeclaration(declaration)) return written(declaration);
    const members = checker.getPropertiesOfType(type).map((property) => {
      const text = written(property.declarations[0]);
      const plain = () =>
        checker.typeToString(checker.getNonNullableType(checker.getTypeOfSymbol(property)), undefined, FLAGS);
      return `  ${text.includes("typeof") ? text.replace(/:.*/, `: ${plain()};`) : text}\n`;
    });
    return `interface ${symbol.name} {\n${members.sort().join("")}}`;
  }

  const block = (title, lines) => `## ${title}\n\n\`\`\`typescript\n${lines.join("\n")}\n\`\`\`\n`;
  const exported = new Set();
  const sections = entries.map(([path, file]) => {
    const symbols = checker.getExportsOfModule(checker.getSymbolAtLocation(roots.get(file).compilerNode));
    const lines = symbols
      .toSorted((a, b) => (a.name < b.name ? -1 : 1))
      .map((symbol) => {
        exported.add(resolved(symbol));
        return `export ${symbol.name === "default" ? "default " : ""}${describe(resolved(symbol))}`;
      });
    return block(`sitemapsmith${path.slice(1)}`, lines);
  });
  const mentioned = [];
  // Describing a type may mention more, which the loop then reaches too.
  for (const symbol of seen) if (!exported.has(symbol)) mentioned.push(describe(symbol));
  return [...sections, block("Types that these mention", mentioned.sort())].join("\n");
}
