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
  const schemas = project.addSourceFilesAtPaths("src/options/*.ts");
  const program = project.getProgram().compilerObject;
  const checker = program.getTypeChecker();
  const resolved = (symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);
  const isOurs = (node) => !node.getSourceFile().fileName.includes("node_modules");
  const seen = new Set();

  function mention(node) {
    const name = ts.isTypeReferenceNode(node) ? node.typeName : ts.isImportTypeNode(node) && node.qualifier;
    const symbol = name && resolved(checker.getSymbolAtLocation(name));
    if (symbol && !(symbol.flags & ts.SymbolFlags.TypeParameter) && symbol.declarations?.some(isOurs)) seen.add(symbol);
    ts.forEachChild(node, mention);
  }

  function written(node) {
    mention(node);
    return node
      .getText()
      .replace(/\/\*.*?\*\/|import\(".*?"\)\./gs, "")
      .replace(/^(export )?(default |declare )?/, "")
      .replace(/\s+/g, " ")
      .replace(/[;,]?$/, ";");
  }

  /** For a key of an options schema: the `Value` of its `Option<Value>`. */
  function optionType({ type }) {
    const described = type && ts.isIntersectionTypeNode(type) ? type.types[0] : type;
    return /^(import\(.*?\)\.)?Option</.test(described?.getText() ?? "") ? described.typeArguments[0] : undefined;
  }

  // In inferred declarations the compiler sorts each union and forgets its name.
  const keyOf = (members) => members.toSorted().join(" | ");
  const spellings = new Map();
  for (const { compilerNode: file } of schemas) {
    const visit = (node) => {
      if (ts.isUnionTypeNode(node)) spellings.set(keyOf(node.types.map((member) => member.getText())), node.getText());
      ts.forEachChild(node, visit);
    };
    visit(file);
  }
  const aliases = new Map();
  for (const alias of program
    .getSourceFiles()
    .filter(isOurs)
    .flatMap((file) => file.statements.filter(ts.isTypeAliasDeclaration))) {
    const { types = [] } = checker.getTypeAtLocation(alias);
    if (types.length > 0)
      aliases.set(keyOf(types.map(({ value }) => `"${value}"`)), checker.getSymbolAtLocation(alias.name));
  }

  function asInSource(node) {
    const members = ts.isUnionTypeNode(node) ? node.types.map((member) => written(member).slice(0, -1)) : [];
    const named = written(node).replace(/"[^"]+"( \| "[^"]+")+/g, (union) => {
      const alias = aliases.get(union);
      if (alias && ![...seen].some(({ name }) => name === alias.name)) seen.add(alias);
      return alias?.name ?? union;
    });
    return spellings.has(keyOf(members)) ? `${spellings.get(keyOf(members))};` : named;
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
      const declared = optionType(property.declarations[0]);
      if (declared) return `  ${property.name}?: ${asInSource(declared)}\n`;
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
