/** Makes the published declarations show each option with its comment. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Rolldown } from 'tsdown';
import ts from 'typescript';

const inferred = /\bz\.(?:input|output|infer)<typeof \w+>/g;

function createProgram(): ts.Program {
  const root = join(import.meta.dirname, '..');
  const json = ts.readJsonConfigFile(join(root, 'tsconfig.source.json'), (path) =>
    ts.sys.readFile(path),
  );
  const { fileNames, options } = ts.parseJsonSourceFileConfigFileContent(json, ts.sys, root);
  return ts.createProgram(
    fileNames.filter((name) => /\/packages\/[^/]+\/src\//.test(name)),
    options,
  );
}

/** A field's doc comment, else its closing `.describe('…')`, else that of the field that it copies. */
function commentOf(checker: ts.TypeChecker, symbol?: ts.Symbol): string {
  const field = symbol?.declarations?.[0];
  if (!field) return '';
  const written = ts.getJSDocCommentsAndTags(field).find(ts.isJSDoc);
  if (written) return written.getText();
  if (!ts.isPropertyAssignment(field)) return '';
  const { initializer } = field;
  if (ts.isPropertyAccessExpression(initializer)) {
    return commentOf(checker, checker.getSymbolAtLocation(initializer));
  }
  if (!ts.isCallExpression(initializer)) return '';
  const [text] = initializer.arguments;
  return initializer.expression.getText().endsWith('.describe') && text && ts.isStringLiteral(text)
    ? `/** ${text.text} */`
    : '';
}

/** A type with its objects written out. Fields and choices are sorted, so that builds agree. */
function spell(checker: ts.TypeChecker, type: ts.Type): string {
  if (type.isUnion()) {
    const choices = type.types.map((choice) => spell(checker, choice));
    const isBoolean = choices.includes('true') && choices.includes('false');
    const names = choices.map((name) =>
      isBoolean && /^(true|false)$/.test(name) ? 'boolean' : name,
    );
    const last = (name: string): number => Number(name === 'undefined');
    return [...new Set(names)]
      .sort()
      .sort((a, b) => last(a) - last(b))
      .join(' | ');
  }
  if (checker.isArrayType(type)) {
    const [element] = checker.getTypeArguments(type as ts.TypeReference) as [ts.Type];
    return `${type.symbol.name}<${spell(checker, element)}>`;
  }
  const isMapped =
    type.flags & ts.TypeFlags.Object && (type as ts.ObjectType).objectFlags & ts.ObjectFlags.Mapped;
  if (!isMapped || type.getStringIndexType()) {
    return checker.typeToString(type, undefined, ts.TypeFormatFlags.NoTruncation);
  }
  const fields = type
    .getProperties()
    .toSorted((a, b) => (a.name < b.name ? -1 : 1))
    .map((field) => {
      const mark = field.flags & ts.SymbolFlags.Optional ? '?' : '';
      const value = spell(checker, checker.getTypeOfSymbol(field));
      return `${commentOf(checker, field)}\n${field.name}${mark}: ${value};\n`;
    });
  return `{\n${fields.join('')}}`;
}

let program: ts.Program | undefined;

/** What `text`, such as `z.input<typeof schema>`, stands for in a source file. */
function expand(path: string, text: string): string {
  program ??= createProgram();
  const find = (node: ts.Node): ts.TypeNode | undefined =>
    ts.isTypeReferenceNode(node) && node.getText() === text ? node : node.forEachChild(find);
  const checker = program.getTypeChecker();
  const node = program.getSourceFile(path)?.forEachChild(find);
  return node ? spell(checker, checker.getTypeFromTypeNode(node)) : text;
}

const sourceOf = (declaration: string): string => declaration.replace(/\.d\.ts$/, '.ts');

/**
 * tsc declares a zod schema without its fields' comments, so a user's editor would show none. This
 * writes out each type that is inferred from a schema. It also keeps an entry's `@module` comment.
 */
export const readableDeclarations = (): Rolldown.Plugin => ({
  name: 'readable-declarations',
  transform: {
    order: 'pre',
    filter: { id: { include: /\.d\.ts$/, exclude: /node_modules/ } },
    handler: (code, id) => ({
      code: code
        .replace(inferred, (text) => expand(sourceOf(id), text))
        // The bundler moves a one-line comment to the end of the line above, where editors miss it.
        .replace(/\/\*\* (.*?) \*\//g, '/**\n * $1\n */'),
      map: null,
    }),
  },
  renderChunk: {
    order: 'post',
    handler(code, { isEntry, facadeModuleId: id }) {
      if (!isEntry || !id?.endsWith('.d.ts')) return null;
      const [comment] = /^\/\*\*[^]*?\*\//.exec(readFileSync(sourceOf(id), 'utf8')) ?? [];
      return comment?.includes('@module') ? { code: `${comment}\n\n${code}`, map: null } : null;
    },
  },
});
