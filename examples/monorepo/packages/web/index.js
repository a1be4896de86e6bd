import { euros } from "../money/index.js";

export const priceTag = (name, cents) => `${name}: ${euros(cents)}`;
