// Bundles the HTML report's script and style into packages/report/src/generated/assets.ts, with the hashes that its
// Content-Security-Policy allows.
import { hash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";

const source = join(import.meta.dirname, "../packages/report/src");

function asset(name: string, entry: string): string {
  const { outputFiles } = buildSync({
    entryPoints: [join(source, "html", entry)],
    bundle: true,
    minify: true,
    target: "es2022",
    write: false,
  });
  const text = outputFiles.map((file) => file.text).join("");
  const digest = `sha256-${hash("sha256", text, "base64")}`;
  return `export const ${name} = ${JSON.stringify({ text, hash: digest })};\n`;
}

mkdirSync(join(source, "generated"), { recursive: true });
writeFileSync(
  join(source, "generated/assets.ts"),
  asset("SCRIPT", "browser/main.ts") + asset("STYLE", "style/page.css"),
);
