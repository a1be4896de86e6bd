// Finds payment cards, IBANs and US social security numbers, each by its shape and by what can be checked of it.
import { sum } from "@evidence/core/internal";
import type { Sensitive } from "./find";

const digitsOf = (value: string) => value.replace(/[ -]/g, "");

/** Visa, Mastercard, American Express, Discover, JCB, Diners Club and UnionPay, each with its lengths. */
const ISSUED =
  /^(4\d{15}(\d{3})?|(5[1-5]\d\d|222[1-9]|22[3-9]\d|2[3-6]\d\d|27[01]\d|2720)\d{12}|3[47]\d{13}|(6011|64[4-9]\d|6[25]\d\d|352[89]|35[3-8]\d)\d{12}|3(0[0-5]|[68]\d)\d{11})$/;

function isCard(value: string): boolean {
  const digits = digitsOf(value);
  if (!ISSUED.test(digits)) return false;
  const weighted = [...digits].reverse().map((digit, index) => Number(digit) * (index % 2 ? 2 : 1));
  return sum(weighted.map((n) => (n > 9 ? n - 9 : n))) % 10 === 0;
}

/** The countries whose IBANs have each length. */
const IBAN_COUNTRIES: Record<number, string> = {
  15: "NO",
  16: "BE",
  18: "DK FI FK FO GL NL SD",
  19: "MK SI",
  20: "AT BA EE KZ LT LU MN XK",
  21: "CH HR LI LV",
  22: "BG BH CR DE GB GE IE ME RS VA",
  23: "AE GI IL IQ OM SO TL",
  24: "AD CZ ES MD PK RO SA SE SK TN VG",
  25: "LY PT ST",
  26: "IS TR",
  27: "BI DJ FR GR IT MC MR SM",
  28: "AL AZ BY CY DO GT HN HU LB NI PL SV",
  29: "BR EG PS QA UA",
  30: "JO KW MU YE",
  31: "MT SC",
  32: "LC",
  33: "RU",
};

function isIban(value: string): boolean {
  const iban = digitsOf(value);
  if (!IBAN_COUNTRIES[iban.length]?.includes(iban.slice(0, 2))) return false;
  const number = (iban.slice(4) + iban.slice(0, 4)).replace(/[A-Z]/g, (letter) => String(Number.parseInt(letter, 36)));
  return BigInt(number) % 97n === 1n;
}

// None may be part of a longer name or number, such as the decimals of 0.4000000000000002.
const KINDS = [
  {
    kind: "a payment card number",
    shape: /\b(?<!\d[.-])[2-6]\d{3}(?:\d{10,15}|([ -])(?:\d{4}\1\d{4}\1\d{4}|\d{6}\1\d{4,5}))\b(?![.-]\d)/g,
    holds: isCard,
  },
  {
    kind: "an IBAN",
    shape: /\b[A-Z]{2}\d\d(?:[A-Z\d]{11,29}|(?: [A-Z\d]{4}){2,7}(?: [A-Z\d]{1,3})?)\b/g,
    holds: isIban,
  },
  {
    kind: "a US social security number",
    shape: /\b(?<!\w[.-])\d{3}-\d\d-\d{4}\b(?!-\w|\.\d)/g,
    holds: (value: string) => !/^(000|666|9)|-00-|-0000/.test(value),
  },
];

export const findPersonalData = (text: string): Sensitive[] =>
  KINDS.flatMap(({ kind, shape, holds }) =>
    [...text.matchAll(shape)].flatMap(({ 0: match, index }) => {
      // An IBAN in groups of four may be followed by a word that looks like one more, such as EUR or BIC.
      const value = [match, match.replace(/ \w+$/, "")].find(holds);
      return value ? { kind, start: index, end: index + value.length } : [];
    }),
  );
