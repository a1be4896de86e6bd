// Reads a type annotation as a shape. Whatever it is not sure of is opaque, so that it raises no false alarm.
import type * as t from "@babel/types";
import { own } from "@evidence/core/internal";
import { type Declarations, type Declared, nameOf } from "./declarations";
import { BOOLEAN, literal, membersOf, type ObjectShape, OPAQUE, type Shape, type Slot, union } from "./shape";
import type { SourceFile } from "./sources";
import { INSTANCES } from "./values";

export interface TypeScope {
  file: SourceFile;
  declarations: Declarations;
  /** What each type parameter stands for. */
  bound: Record<string, Shape>;
  /** The declarations that are being read, so that a type which holds itself ends. */
  within: readonly t.Node[];
  /** How many more declarations may be read. */
  budget: { left: number };
}

const KEYWORDS: Record<string, Shape> = {
  TSStringKeyword: { kind: "string" },
  TSNumberKeyword: { kind: "number" },
  TSBigIntKeyword: { kind: "bigint" },
  TSUnknownKeyword: { kind: "unknown" },
  TSVoidKeyword: { kind: "void" },
  TSNeverKeyword: { kind: "union", members: [] },
  TSBooleanKeyword: BOOLEAN,
  TSNullKeyword: { kind: "literal", value: null },
  TSUndefinedKeyword: { kind: "literal", value: undefined },
};

export function shapeOf(node: t.Node | null | undefined, scope: TypeScope): Shape {
  const read = (inner: t.Node | null | undefined) => shapeOf(inner, scope);
  const argumentsOf = ({ typeParameters }: Pick<t.TSTypeReference, "typeParameters">) =>
    typeParameters?.params.map(read) ?? [];
  switch (node?.type) {
    case "TSTypeAnnotation":
    case "TSParenthesizedType":
      return read(node.typeAnnotation);
    case "TSLiteralType":
      return constantOf(node.literal);
    case "TSUnionType":
      return union(node.types.map(read));
    case "TSIntersectionType":
      return node.types.map(read).reduce(intersection);
    case "TSArrayType":
      return { kind: "array", item: read(node.elementType) };
    case "TSTupleType":
      return { kind: "tuple", items: node.elementTypes.map(read) };
    case "TSNamedTupleMember":
      return node.optional ? union([read(node.elementType), literal(undefined)]) : read(node.elementType);
    case "TSOptionalType":
      return union([read(node.typeAnnotation), literal(undefined)]);
    case "TSTypeLiteral":
      return objectOf(node.members, scope);
    case "TSFunctionType":
    case "TSMethodSignature":
      return { kind: "function", returns: node.typeParameters ? OPAQUE : read(node.typeAnnotation) };
    case "TSTypePredicate":
      return node.asserts ? { kind: "void" } : BOOLEAN;
    case "TSTypeOperator":
      if (node.operator === "keyof") return keysOf(read(node.typeAnnotation));
      return node.operator === "readonly" ? read(node.typeAnnotation) : OPAQUE;
    case "TSIndexedAccessType":
      return indexed(read(node.objectType), read(node.indexType));
    case "TSTypeQuery":
      return typeOfConstant(node.exprName, scope);
    case "TSTypeReference":
      return named(node.typeName, argumentsOf(node), scope);
    case "TSExpressionWithTypeArguments":
      return named(node.expression, argumentsOf(node), scope);
    case "TSImportType": {
      const name = node.qualifier?.type === "Identifier" ? node.qualifier.name : "";
      const declared = scope.declarations.inModule(name, node.argument.value, scope.file);
      return declared ? declaredShape(declared, argumentsOf(node), scope) : OPAQUE;
    }
    default:
      return own(KEYWORDS, node?.type ?? "") ?? OPAQUE;
  }
}

/** A function's own type parameters stand for their constraints. One that is tied to another cannot be built. */
export function withTypeParameters(parameters: readonly t.TSTypeParameter[], scope: TypeScope): TypeScope {
  const tied = { ...scope, bound: Object.fromEntries(parameters.map(({ name }) => [name, OPAQUE])) };
  const entries = parameters.map(({ name, constraint }): [string, Shape] => [
    name,
    constraint ? shapeOf(constraint, tied) : { kind: "generic" },
  ]);
  return { ...scope, bound: Object.fromEntries(entries) };
}

/** The type of a value that is written out, as under `as const`. */
export function constantOf(node: t.Node | null | undefined): Shape {
  switch (node?.type) {
    case "StringLiteral":
    case "NumericLiteral":
    case "BooleanLiteral":
      return literal(node.value);
    case "UnaryExpression":
      return node.operator === "-" && node.argument.type === "NumericLiteral" ? literal(-node.argument.value) : OPAQUE;
    case "ArrayExpression":
      return { kind: "tuple", items: node.elements.map(constantOf) };
    case "ObjectExpression": {
      const properties = node.properties.flatMap((property): Slot[] => {
        const name = keyOf(property);
        const shape = property.type === "ObjectProperty" ? constantOf(property.value) : OPAQUE;
        return name === undefined ? [] : [{ name, shape, optional: false }];
      });
      return properties.length === node.properties.length ? { kind: "object", properties } : OPAQUE;
    }
    default:
      return OPAQUE;
  }
}

function typeOfConstant(name: t.Node, { declarations, file }: TypeScope): Shape {
  const nodes = name.type === "Identifier" ? (declarations.inFile(name.name, file)?.nodes ?? []) : [];
  const value = nodes.find((node) => node.type === "VariableDeclarator")?.init;
  if (value?.type !== "TSAsExpression" || value.typeAnnotation.type !== "TSTypeReference") return OPAQUE;
  const { typeName } = value.typeAnnotation;
  return typeName.type === "Identifier" && typeName.name === "const" ? constantOf(value.expression) : OPAQUE;
}

function keyOf(member: t.Node): string | undefined {
  if (!("key" in member) || ("computed" in member && member.computed)) return undefined;
  const { key } = member;
  return key.type === "Identifier" || key.type === "StringLiteral" ? nameOf(key) : undefined;
}

function objectOf(members: readonly t.TSTypeElement[], scope: TypeScope): Shape {
  const shape: ObjectShape = { kind: "object", properties: [] };
  for (const member of members) {
    const name = keyOf(member);
    if (member.type === "TSIndexSignature") {
      const isByString = shapeOf(member.parameters[0]?.typeAnnotation, scope).kind === "string";
      shape.others = isByString ? shapeOf(member.typeAnnotation, scope) : OPAQUE;
    } else if (name === undefined) return OPAQUE;
    else {
      const isMethod = member.type === "TSMethodSignature" && member.kind === "method";
      const optional = "optional" in member && member.optional === true;
      shape.properties.push({ name, optional, shape: shapeOf(isMethod ? member : member.typeAnnotation, scope) });
    }
  }
  return shape;
}

function named(node: t.Node, given: Shape[], scope: TypeScope): Shape {
  if (node.type !== "Identifier") return OPAQUE;
  const bound = own(scope.bound, node.name);
  if (bound) return bound;
  const declared = scope.declarations.inFile(node.name, scope.file);
  return declared ? declaredShape(declared, given, scope) : builtIn(node.name, given);
}

function declaredShape({ nodes, file }: Declared, given: Shape[], outer: TypeScope): Shape {
  const types = nodes.filter(({ type }) => type !== "VariableDeclarator" && type !== "FunctionDeclaration");
  if (types.length === 0 || types.some((node) => outer.within.includes(node)) || outer.budget.left-- <= 0)
    return OPAQUE;
  const shapes = types.map((node) => {
    const scope: TypeScope = { ...outer, file, bound: {}, within: [...outer.within, node] };
    if (node.type === "TSEnumDeclaration") return enumOf(node);
    if (node.type !== "TSTypeAliasDeclaration" && node.type !== "TSInterfaceDeclaration") return shapeOf(node, scope);
    for (const [index, parameter] of (node.typeParameters?.params ?? []).entries())
      scope.bound[parameter.name] = given[index] ?? shapeOf(parameter.default, scope);
    if (node.type === "TSTypeAliasDeclaration") return shapeOf(node.typeAnnotation, scope);
    const parents = (node.extends ?? []).map((parent) => shapeOf(parent, scope));
    return [...parents, objectOf(node.body.body, scope)].reduce(extended);
  });
  return shapes.reduce(extended);
}

function enumOf({ members }: t.TSEnumDeclaration): Shape {
  let last = literal(-1);
  const values = members.map(({ initializer }) => {
    const next = last.kind === "literal" && typeof last.value === "number" ? literal(last.value + 1) : OPAQUE;
    last = initializer ? constantOf(initializer) : next;
    return last;
  });
  return union(values);
}

/** The properties of `child` take the place of those of `parent`. */
function extended(parent: Shape, child: Shape): Shape {
  if (parent.kind !== "object" || child.kind !== "object") return OPAQUE;
  const inherited = parent.properties.filter(({ name }) => !child.properties.some((slot) => slot.name === name));
  return { ...parent, ...child, properties: [...inherited, ...child.properties] };
}

const MAX_MEMBERS = 100;

/** Only of objects that share no property. */
function intersection(left: Shape, right: Shape): Shape {
  if (membersOf(left).length * membersOf(right).length > MAX_MEMBERS) return OPAQUE;
  const namesIn = (shape: Shape) => (shape.kind === "object" ? shape.properties.map(({ name }) => name) : []);
  const both = (a: Shape, b: Shape) => (namesIn(a).some((name) => namesIn(b).includes(name)) ? OPAQUE : extended(a, b));
  return union(membersOf(left).flatMap((a) => membersOf(right).map((b) => both(a, b))));
}

const keysOf = (shape: Shape): Shape =>
  shape.kind === "object" && !shape.others ? union(shape.properties.map(({ name }) => literal(name))) : OPAQUE;

/** Undefined unless every member is a literal. */
function namesOf(keys: Shape): string[] | undefined {
  const names = membersOf(keys).flatMap((key) => (key.kind === "literal" ? String(key.value) : []));
  return names.length === membersOf(keys).length ? names : undefined;
}

function indexed(shape: Shape, index: Shape): Shape {
  if (index.kind === "number" && shape.kind === "array") return shape.item;
  if (index.kind === "number" && shape.kind === "tuple") return union(shape.items);
  const names = namesOf(index);
  if (shape.kind !== "object" || !names) return OPAQUE;
  const slots = names.map((name) => shape.properties.find((slot) => slot.name === name));
  return union(slots.flatMap((slot) => [slot?.shape ?? OPAQUE, ...(slot?.optional ? [literal(undefined)] : [])]));
}

function builtIn(name: string, [first = OPAQUE, second = OPAQUE]: Shape[]): Shape {
  const withProperties = (change: (slots: Slot[]) => Slot[]): Shape =>
    first.kind === "object" ? { ...first, properties: change(first.properties) } : OPAQUE;
  switch (name) {
    case "Array":
    case "ReadonlyArray":
      return { kind: "array", item: first };
    case "Set":
    case "ReadonlySet":
      return { kind: "set", item: first };
    case "Map":
    case "ReadonlyMap":
      return { kind: "map", key: first, item: second };
    case "Iterable":
      return { kind: "iterable", item: first };
    case "Promise":
    case "PromiseLike":
      return { kind: "promise", item: first };
    case "Readonly":
      return first;
    case "NonNullable":
      if (first.kind === "unknown") return OPAQUE;
      return union(membersOf(first).filter((member) => member.kind !== "literal" || (member.value ?? null) !== null));
    case "Partial":
    case "Required":
      return withProperties((slots) => slots.map((slot) => ({ ...slot, optional: name === "Partial" })));
    case "Pick":
    case "Omit": {
      const names = namesOf(second);
      const isKept = (slot: Slot) => names?.includes(slot.name) === (name === "Pick");
      return names ? withProperties((slots) => slots.filter(isKept)) : OPAQUE;
    }
    case "Record": {
      if (first.kind === "string") return { kind: "object", properties: [], others: second };
      const properties = namesOf(first)?.map((key) => ({ name: key, shape: second, optional: false }));
      return properties ? { kind: "object", properties } : OPAQUE;
    }
    default:
      return own(INSTANCES, name) ? { kind: "instance", of: name } : OPAQUE;
  }
}
