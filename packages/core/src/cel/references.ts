import type { ASTNode } from "@marcbachmann/cel-js";
import { accessOf, childrenOf, literalText } from "./ast";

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
const LIST_ROLES = new Map([...ELEMENT_ROLES].map(([list, element]) => [element, list]));
const LOOPS = ["all", "exists", "exists_one", "map", "filter"];

type Bindings = ReadonlyMap<string, Role | undefined>;

/** The variables and fields that an expression reads, followed through loops, lists, branches and `cel.bind`. */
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
    if (access) return use(visit(access.owner, bindings), access.name, node);
    if (node.op === "rcall") {
      const [method, receiver, [variable, ...rest]] = node.args;
      if (variable?.op === "id" && rest[0] && (LOOPS.includes(method) || method === "bind")) {
        const bound = visit(method === "bind" ? rest[0] : receiver, bindings);
        const inner = new Map(bindings).set(variable.args, method === "bind" ? bound : ELEMENT_ROLES.get(bound ?? ""));
        const last = rest
          .slice(method === "bind" ? 1 : 0)
          .map((body) => visit(body, inner))
          .at(-1);
        if (method === "map") return LIST_ROLES.get(last ?? "");
        return method === "filter" ? bound : method === "bind" ? last : undefined;
      }
    }
    const operands = childrenOf(node).map((child) => visit(child, bindings));
    // Only this key is made on demand. Any other in `'x' in test` may be a producer's, and no slip.
    if (node.op === "in" && literalText(node.args[0]) === "baseline") use(operands[1], "baseline", node);
    return roleFrom(node, operands);
  }

  function use(owner: Role | undefined, name: string, node: ASTNode): Role | undefined {
    if (!owner) return undefined;
    const asTest = owner === "test.baseline" ? "test" : owner;
    found.fields.push({ owner: asTest, name, node });
    return `${asTest}.${name}`;
  }

  visit(root, new Map());
  return found;
}

/** For the operators that hand on a list, or its elements, as they are. */
function roleFrom({ op }: ASTNode, operands: (Role | undefined)[]): Role | undefined {
  const among = (roles: ReadonlyMap<Role, Role>) => operands.find((role) => role && roles.has(role));
  if (op === "[]" || op === "[?]") return ELEMENT_ROLES.get(operands[0] ?? "");
  if (op === "list") return LIST_ROLES.get(among(LIST_ROLES) ?? "");
  if (op === "+") return among(ELEMENT_ROLES);
  return op === "?:" ? (among(ELEMENT_ROLES) ?? among(LIST_ROLES)) : undefined;
}
