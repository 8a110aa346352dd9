import { mkdir, mkdtemp, readFile, rm, symlink, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runCli } from '../../src/cli/program.js';
import type { Case } from '../../src/eval/cases.js';
import type { Evaluation } from '../../src/eval/saved.js';
import type { Summary } from '../../src/eval/summary.js';
import { modelSettings } from '../api/shop.js';
import { ModelStandIn, type Script } from '../stand-ins/model/index.js';
import { isolatedGitEnv, TestRepository } from '../stand-ins/repository.js';

// No linter or parser reads Ruby, so these reviews start no analysis process.
const cart = (line: string): string => `def total(prices)\n${line}\nend\n`;
const FAULTY_LINE = '  prices.drop(1).sum';

export const LABEL = { file_path: 'cart.rb', line_start: 2, category: 'correctness', description: 'Zebra' };

export const FINDING = {
  ...LABEL,
  severity: 'major',
  description: 'The first price is left out.',
  suggestion: 'Sum them all.',
  confidence: 0.9,
  quote: FAULTY_LINE,
};

/** Raises the fault where the diff adds it. */
export const spotsTheFault: Script = ({ role, text }) => {
  if (role === 'verifier') return { json: { verdict: 'confirmed', reason: 'It is.', quote: null } };
  if (role === 'editor') return { json: { overview: 'It changes the shop.', problems: [] } };
  const spots = ['correctness', 'general'].includes(role) && text.includes(`+2|${FAULTY_LINE}`);
  return { findings: spots ? [FINDING] : [] };
};

export interface Outcome {
  exitCode: number;
  stdout: string;
  stderr: string;
}

export type Saved = Evaluation & { summary: Summary };

/** A repository with a faulty change and a clean one, and a model to review them. */
export class LabelledShop {
  private variables: Record<string, string> = {};

  private constructor(
    readonly repository: TestRepository,
    readonly model: ModelStandIn,
    private readonly folder: string,
    readonly faulty: Case,
    readonly clean: Case,
  ) {}

  static async create(): Promise<LabelledShop> {
    const repository = await TestRepository.create();
    const base = await repository.commit({ 'cart.rb': cart('  prices.sum') }, 'Total every price');
    const faulty = await repository.commit({ 'cart.rb': cart(FAULTY_LINE) }, 'Plant a fault');
    const clean = await repository.commit({ 'NOTES.md': 'Prices are in cents.\n' });
    const folder = await mkdtemp(join(tmpdir(), 'diffjury-eval-'));
    await mkdir(join(folder, 'acme'));
    await symlink(repository.dir, join(folder, 'acme/shop'));
    const repo = 'acme/shop';
    return new LabelledShop(
      repository,
      await ModelStandIn.start(spotsTheFault),
      folder,
      { id: 'dropped-price', repo, base, head: faulty, title: 'Simplify the total', labels: [LABEL] },
      { id: 'notes', repo, base: faulty, head: clean, title: '', labels: [] },
    );
  }

  path(name: string): string {
    return join(this.folder, name);
  }

  /** Sets the operator file and other variables for the runs that follow. */
  async configure(operator: string, variables: Record<string, string> = {}): Promise<void> {
    await writeFile(this.path('operator.yml'), operator);
    this.variables = { DIFFJURY_CONFIG: this.path('operator.yml'), ...variables };
  }

  /** Runs `diffjury eval` in this process. */
  async run(args: string[], signal = new AbortController().signal): Promise<Outcome> {
    const output = { stdout: '', stderr: '' };
    this.model.calls = [];
    const exitCode = await runCli(['eval', ...args], {
      env: { ...isolatedGitEnv(), ...modelSettings(this.model.url), ...this.variables },
      stdout: { write: (text) => (output.stdout += text) },
      stderr: { write: (text) => (output.stderr += text) },
      signal,
    });
    return { exitCode, ...output };
  }

  async evaluate(cases: object[], args: string[] = [], signal?: AbortSignal): Promise<Outcome> {
    await writeFile(this.path('cases.jsonl'), cases.map((each) => `${JSON.stringify(each)}\n`).join(''));
    return this.run([this.path('cases.jsonl'), '--repos', this.folder, ...args], signal);
  }

  async json(cases: object[], ...args: string[]): Promise<Saved> {
    return JSON.parse((await this.evaluate(cases, ['--format', 'json', ...args])).stdout) as Saved;
  }

  async saved(name: string): Promise<Saved> {
    return JSON.parse(await readFile(this.path(name), 'utf8')) as Saved;
  }

  async remove(): Promise<void> {
    await Promise.all([this.model.stop(), this.repository.remove(), rm(this.folder, { recursive: true })]);
  }
}
