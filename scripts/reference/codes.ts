import { CODES } from "@evidence/core/internal";
import { code, paragraphs, table } from "./markdown";

/** A code is in the first that matches. */
const FAMILIES = Object.entries({
  Verdicts: /^verdict\./,
  Policies: /^policy\./,
  Catalogs: /^catalog\./,
  "Checks files and golden sets": /^(checks|golden)\./,
  Verification: /^verify\./,
  "Zips and directories": /^container\./,
  "Packs at L1": /^l1\./,
  "Packs at L0": /./,
});

export function codeParts(): Record<string, string> {
  const familyOf = (name: string) => FAMILIES.find(([, pattern]) => pattern.test(name))?.[0];
  const sections = FAMILIES.map(([family]) => {
    const rows = Object.entries(CODES)
      .filter(([name]) => familyOf(name) === family)
      .map(([name, entry]) => [code(name) + ("warning" in entry ? " (warning)" : ""), entry.meaning, entry.remedy]);
    return paragraphs(`## ${family}`, table(["Code", "Meaning", "Remedy"], rows));
  });
  return { codes: paragraphs(...sections) };
}
