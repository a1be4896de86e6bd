export { loadPackFacts } from "./node/load";
export { validate } from "./node/validate";
