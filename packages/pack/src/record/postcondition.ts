import type { PostconditionIssue } from "./description";

interface SchemaIssue {
  readonly message: string;
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
}

type SchemaOutcome = { readonly issues?: readonly SchemaIssue[] | undefined };

/** The part of Standard Schema that is used here. Zod, Valibot and ArkType schemas all have it. */
export interface StandardSchema {
  readonly "~standard": { readonly validate: (value: unknown) => SchemaOutcome | Promise<SchemaOutcome> };
}

/** Empty if, and only if, the output is as the schema says. */
export async function issuesOf(schema: StandardSchema, output: unknown): Promise<PostconditionIssue[]> {
  const { issues } = await schema["~standard"].validate(output);
  if (!issues) return [];
  if (issues.length === 0) return [{ path: "", message: "The schema refused the output and gave no reason." }];
  // Not `map`: ArkType's lists are subclasses of Array.
  return Array.from(issues, ({ path = [], message }) => ({
    path: Array.from(path, (part) => String(typeof part === "object" ? part.key : part)).join("."),
    message,
  }));
}
