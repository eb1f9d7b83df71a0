// Keeps package.json in step with the docs.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { capabilities, contributes, version } from "../../package.json";

const read = (path: string) => readFileSync(path, "utf8");
const settingsOf = (...sections: string[]) =>
  contributes.configuration
    .filter(({ id }) => sections.includes(id))
    .flatMap(({ properties }) => Object.keys(properties));

test("the extension has the project's version", () => {
  assert.equal(/project\(Bufferlens VERSION (\S+)/.exec(read("../CMakeLists.txt"))?.[1], version);
});

test("an untrusted workspace can set no program", () => {
  assert.deepEqual(capabilities.untrustedWorkspaces.restrictedConfigurations, settingsOf("programs"));
});

test("the settings are those of docs/settings.md", () => {
  const documented = [...read("../docs/settings.md").matchAll(/^\| `([\w.]+)` \|/gm)].map(
    ([, key]) => `bufferlens.${key}`,
  );
  const declared = ["bufferlens.version", "bufferlens.optPath", ...settingsOf("editor", "project")];
  assert.deepEqual(new Set(declared), new Set(documented));
});

test("the schema of .bufferlens.json nests its keys, and has no program", () => {
  const { properties } = JSON.parse(read("dist/bufferlens.schema.json"));
  assert.equal(properties.bufferization.properties.timeLimit.type, "number");
  assert.equal(properties.optPath, undefined);
});

test("a snippet starts with what was typed, so that it repeats no result name", () => {
  const snippets: Record<string, { prefix: string; body: string[] }> = JSON.parse(read("syntaxes/snippets.json"));
  for (const { prefix, body } of Object.values(snippets)) {
    assert.ok(body[0]?.replace(/^\/\/ /, "").startsWith(prefix.replace(/ .*/, "")), prefix);
  }
});

test("the rules are those of docs/rules.md", () => {
  const documented = [...read("../docs/rules.md").matchAll(/^#+ ([a-z-]+)$/gm)].map(([, name]) => name);
  const schema = JSON.parse(read("dist/bufferlens.schema.json"));
  assert.deepEqual(new Set(schema.properties.rules.propertyNames.enum), new Set(documented));
});
