// Builds what the extension ships into dist/, and its tests into out/.
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

/** The schema of .bufferlens.json: the "project" settings, with their dotted keys nested. */
function projectSchema() {
  const manifest = JSON.parse(readFileSync("package.json", "utf8"));
  const { properties } = manifest.contributes.configuration.find((section) => section.id === "project");
  const schema = {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "Bufferlens settings",
    type: "object",
    additionalProperties: false,
    properties: { version: { const: 1, description: "The format's version." } },
  };
  for (const [key, setting] of Object.entries(properties)) {
    const [, ...groups] = key.split(".");
    const name = groups.pop();
    let parent = schema;
    for (const group of groups) {
      parent = parent.properties[group] ??= { type: "object", additionalProperties: false, properties: {} };
    }
    parent.properties[name] = setting;
  }
  return schema;
}

for (const folder of ["dist", "out"]) rmSync(folder, { recursive: true, force: true });

const node = { bundle: true, platform: "node", target: "node18" };
await Promise.all([
  build({ ...node, entryPoints: ["src/extension.ts"], outdir: "dist", external: ["vscode"], minify: true }),
  build({ bundle: true, entryPoints: ["src/webview/memory.ts", "src/webview/memory.css"], outdir: "dist" }),
  build({ ...node, entryPoints: ["test/**/*.ts"], outdir: "out", outbase: "test", packages: "external" }),
]);
writeFileSync("dist/bufferlens.schema.json", JSON.stringify(projectSchema(), null, 2));
copyFileSync("../docs/examples/attention.mlir", "dist/example.mlir");
copyFileSync("../LICENSE", "LICENSE");
