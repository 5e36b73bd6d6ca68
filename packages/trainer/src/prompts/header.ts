/** Finds a table's header, and with it the delimiter: the one under which a line names the prompt. */
import { parse } from 'csv-parse/sync';

import { findColumns, fold, type PromptFileOptions, promptNames } from './columns.js';
import { type Dialect, isFilled } from './records.js';
import { placeOf, refuse } from './row.js';

/** The header is among this many first lines. */
const linesSearched = 30;

/** A line that names columns. One this long is data, and not worth splitting. */
const longestHeader = 100_000;

type Candidate = { line: number; delimiter: string; cells: string[] };

function cellsOf(line: string, delimiter: string): string[] {
  const options = { delimiter, relax_quotes: true, skip_records_with_error: true };
  return parse(line.slice(0, longestHeader), options)[0] ?? [];
}

/** Where a table starts in its file, and how it is written. */
export function findHeader(
  path: string,
  text: string,
  options: PromptFileOptions,
): { line: number; offset: number; dialect: Dialect } {
  const lines = text.split('\n', linesSearched);
  const declared = /^"?sep=(.)/i.exec(text)?.[1];
  const usual = /\.tsv$/i.test(path) ? ['\t', ',', ';', '|'] : [',', ';', '\t', '|'];
  const candidates = lines
    .flatMap((content, index) =>
      (declared ? [declared] : usual).map((delimiter): Candidate => ({
        line: index + 1,
        delimiter,
        cells: cellsOf(content, delimiter),
      })),
    )
    .filter(({ line }) => !declared || line > 1);
  const names = ({ cells }: Candidate, wanted: string[]): boolean =>
    cells.some((cell) => wanted.map(fold).includes(fold(cell.replaceAll('"', ''))));
  const widthOf = ({ cells }: Candidate): number => cells.filter(isFilled).length;

  // A title may be the word "Question" alone, so a line with more names goes first.
  const naming = candidates.filter((each) => names(each, promptNames(options)));
  const header = naming.find((each) => widthOf(each) > 1) ?? naming[0];
  if (!header) {
    const likeliest =
      candidates.find((each) => widthOf(each) > 1) ?? candidates.find((each) => widthOf(each) > 0);
    if (likeliest) findColumns(placeOf(path, likeliest.line), likeliest.cells, options);
    return refuse(`${path} has no header in its first ${linesSearched} lines.`);
  }

  const { line, delimiter, cells } = header;
  const above = candidates.find((each) => each.line === line - 1 && each.delimiter === delimiter);
  if (above && widthOf(above) >= Math.max(2, widthOf(header))) {
    refuse(
      `${placeOf(path, above.line)} looks like a row, but is above the header. Move it below, or if it is a title, put a blank line after it.`,
    );
  }
  // Whoever types "prompt, answer" puts that space into every row.
  const ltrim = cells.length > 1 && cells.slice(1).every((cell) => cell.startsWith(' '));
  const offset = lines.slice(0, line - 1).reduce((sum, { length }) => sum + length + 1, 0);
  return { line, offset, dialect: { delimiter, ltrim } };
}
