import type { ASTNode } from "@marcbachmann/cel-js";
import { accessOf, childrenOf } from "./ast";

/** What a value is known to be: a variable of the scope, or something that is reached from one. */
export type Role = string;

export interface FieldUse {
  owner: Role;
  name: string;
  node: ASTNode;
}

export interface References {
  variables: Set<string>;
  fields: FieldUse[];
  roles: Map<ASTNode, Role>;
}

const ELEMENT_ROLES = new Map([
  ["tests", "test"],
  ["test.steps", "step"],
  ["test.attempts", "attempt"],
  ["failures", "failure"],
]);
const LOOPS = ["all", "exists", "exists_one", "map", "filter"];

type Bindings = ReadonlyMap<string, Role | undefined>;

/** The variables and fields that an expression reads, followed through loops and `cel.bind`. */
export function referencesOf(root: ASTNode): References {
  const found: References = { variables: new Set(), fields: [], roles: new Map() };

  function visit(node: ASTNode, bindings: Bindings): Role | undefined {
    const role = roleOf(node, bindings);
    if (role) found.roles.set(node, role);
    return role;
  }

  function roleOf(node: ASTNode, bindings: Bindings): Role | undefined {
    if (node.op === "id") {
      if (bindings.has(node.args)) return bindings.get(node.args);
      found.variables.add(node.args);
      return node.args;
    }
    const access = accessOf(node);
    if (access) {
      const owner = visit(access.owner, bindings);
      if (!owner) return undefined;
      const asTest = owner === "test.baseline" ? "test" : owner;
      found.fields.push({ owner: asTest, name: access.name, node });
      return `${asTest}.${access.name}`;
    }
    if (node.op === "rcall") {
      const [method, receiver, [variable, ...rest]] = node.args;
      if (variable?.op === "id" && rest[0] && (LOOPS.includes(method) || method === "bind")) {
        const bound = visit(method === "bind" ? rest[0] : receiver, bindings);
        const inner = new Map(bindings).set(variable.args, method === "bind" ? bound : ELEMENT_ROLES.get(bound ?? ""));
        for (const body of rest.slice(method === "bind" ? 1 : 0)) visit(body, inner);
        return method === "filter" ? bound : undefined;
      }
    }
    const [first] = childrenOf(node).map((child) => visit(child, bindings));
    return node.op === "[]" ? ELEMENT_ROLES.get(first ?? "") : undefined;
  }

  visit(root, new Map());
  return found;
}
