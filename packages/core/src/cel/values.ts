import { isRecord } from "../values";

/** cel-js takes an object's type from its `constructor`, so one that has such a key is handed over as a Map. */
export function celValue(value: unknown): unknown {
  if (!hidesItsType(value)) return value;
  if (Array.isArray(value)) return value.map(celValue);
  return new Map(Object.entries(value as object).map(([key, item]) => [key, celValue(item)]));
}

function hidesItsType(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(hidesItsType);
  if (!isRecord(value)) return false;
  for (const key in value) if (key === "constructor" || hidesItsType(value[key])) return true;
  return false;
}
