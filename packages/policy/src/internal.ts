export { type Content, readDocument, type Typed, type WrittenDocument } from "./document";
export * from "./index";
export { type ParsedPolicy, parsePolicy, validPolicies } from "./load";
