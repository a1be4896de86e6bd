import { expect, test } from "vitest";
import { withoutSensitive } from "../src";

test.each([
  ["a.properties", "spring.datasource.password=", "Vv7 Km4", ""],
  ["compose.yml", "    POSTGRES_PASSWORD: ", "swordfish", " # local"],
  ["compose.yml", "  - API_TOKEN=", "abc-def-ghi", "\r"],
  ["a.js", 'const apiKey = "', "4f9d8a7b6c5e", '";'],
  ["a.ts", "const password: string = '", "it\\'s", "';"],
  ["a.go", 'clientSecret := "', "abc-def-ghi", '"'],
  ["a.json", '{"user": "me", "password": "', "x1", '", "port": "80"}'],
  ["a.py", 'env["SIGNING_KEY"] = "', "Xy9Qw8Er7Ty6", '"'],
  ["pom.xml", "<password>", "swordfish", "</password>"],
  ["up.sh", "PGPASSWORD=", "swordfish", " psql"],
])("in %s, the value after %s is hidden", (path, before, value, after) => {
  expect(withoutSensitive([before + value + after], path, [])).toEqual([`${before}***${after}`]);
});

test.each([
  ["a.js", "token = next();"],
  ["a.js", 'const tokenType = "access_token", token = "plus", key = "row-12-name";'],
  ["a.js", 'ask("Password: ", shown ? "password" : "text", password === "");'],
  ["a.ts", "password: string;"],
  ["a.py", 'connect(password=password, token="")'],
  ["ci.yml", "  token: $" + "{{ secrets.TOKEN }}"],
  ["ci.yml", "  id-token: write"],
  ["ci.yml", "  password:"],
  ["a.yml", "  require_password: true"],
  ["a.yml", "  password_file: /run/db.txt"],
  ["up.sh", 'PGPASSWORD="$DB_PASSWORD" psql'],
])("in %s, %s stays", (path, line) => {
  expect(withoutSensitive([line], path, [])).toEqual([line]);
});

test("each line of a finding is hidden, if its rule is about secrets", () => {
  const findings = [
    { tool: "Semgrep", rule: "generic.secrets.detected", line: 1, end_line: 2 },
    { tool: "CodeQL", rule: "js/insufficient-password-hash", line: 3 },
    { tool: "gitleaks", rule: "any", line: 0 },
  ];
  expect(withoutSensitive(["abc==", "  def", "hash(a)"], "a.js", findings)).toEqual(["***", "  ***", "hash(a)"]);
});
