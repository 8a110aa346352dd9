import { sum } from '../../src/domain/collections.js';
import { type Judged, VERDICTS } from './verdict.js';

const EXAMPLES = 3;

/** A run that has not met each of these has not shown what it claims, and fails. */
const FAULTS = [
  'workers killed',
  'web processes killed',
  'Redis restarts',
  'spells of a full Redis',
  'full spells that outlasted the locks',
  'workers killed while Redis was full',
  'webhooks that failed',
  'webhooks repeated or held back',
  'stale answers from a lagging API',
  '502s for writes that went through',
  '502s for writes that went through later',
  '502s for tokens and redeliveries',
  '429s from GitHub',
  '429s from the model',
] as const;

export type FaultName = (typeof FAULTS)[number];

/** The counts of a run, and a few examples of what went wrong. Its size does not grow with the run's. */
export class Tally {
  pulls = 0;
  heads = 0;
  /** Fewer than the heads, since a push can overtake a review. */
  reviews = 0;
  private readonly faults = new Map<FaultName, number>();
  private readonly verdicts = new Map<string, { count: number; examples: string[] }>();
  private readonly problems = new Set<string>();

  countFault(name: FaultName, times = 1): void {
    this.faults.set(name, (this.faults.get(name) ?? 0) + times);
  }

  hasMet(name: FaultName): boolean {
    return (this.faults.get(name) ?? 0) > 0;
  }

  countPull({ verdict, detail }: Judged, heads: number): void {
    const { count, examples } = this.verdicts.get(verdict) ?? { count: 0, examples: [] };
    if (verdict !== 'right' && examples.length < EXAMPLES) examples.push(detail);
    this.verdicts.set(verdict, { count: count + 1, examples });
    this.pulls += 1;
    this.heads += heads;
  }

  /** Something that fails the run, and is no one pull request's. */
  addProblem(text: string): void {
    this.problems.add(text);
  }

  get failures(): number {
    return sum(Object.entries(VERDICTS).map(([name, passes]) => (passes ? 0 : this.countOf(name))));
  }

  get unmetFaults(): FaultName[] {
    return FAULTS.filter((name) => !this.hasMet(name));
  }

  get hasPassed(): boolean {
    return this.failures === 0 && this.problems.size === 0 && this.unmetFaults.length === 0;
  }

  describe(): string {
    const row = (count: number, name: string): string => `${String(count).padStart(6)}  ${name}`;
    const faults = FAULTS.map((name) => row(this.faults.get(name) ?? 0, name));
    const verdicts = Object.keys(VERDICTS).flatMap((name) => [
      row(this.countOf(name), name),
      ...(this.verdicts.get(name)?.examples ?? []).map((detail) => `          ${detail}`),
    ]);
    const unmet = this.unmetFaults.map((name) => `The run was too short to meet any ${name}.`);
    return ['Faults:', ...faults, 'Pull requests:', ...verdicts, ...this.problems, ...unmet].join('\n');
  }

  private countOf(verdict: string): number {
    return this.verdicts.get(verdict)?.count ?? 0;
  }
}
