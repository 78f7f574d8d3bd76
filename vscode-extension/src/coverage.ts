import * as vscode from "vscode";

/** Lines count from 1, and columns from 0. */
interface Span {
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

export interface CoveredFile {
  file: string;
  lines: { line: number; count: number }[];
  functions: { name: string; line: number; count: number; range?: Span }[];
  branches: { line: number; kind: string; count: number; range?: Span }[];
}

function locate(line: number, span?: Span): vscode.Position | vscode.Range {
  return span ? new vscode.Range(span.line - 1, span.column, span.endLine - 1, span.endColumn) : new vscode.Position(line - 1, 0);
}

export function coverageDetails({ lines, functions, branches }: CoveredFile): vscode.FileCoverageDetail[] {
  const statements = new Map(lines.map(({ line, count }) => [line, new vscode.StatementCoverage(count, locate(line))]));
  for (const { line, kind, count, range } of branches) {
    statements.get(line)?.branches.push(new vscode.BranchCoverage(count, locate(line, range), kind));
  }
  const declarations = functions.map(({ name, line, count, range }) => new vscode.DeclarationCoverage(name || "function", count, locate(line, range)));
  return [...statements.values(), ...declarations];
}
