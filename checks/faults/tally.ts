import { type Judged, VERDICTS } from './verdict.js';

const EXAMPLES = 3;

/** The counts of a run, and a few examples of what went wrong. Its size does not grow with the run's. */
export class Tally {
  pulls = 0;
  heads = 0;
  private readonly faults = new Map<string, number>();
  private readonly verdicts = new Map<string, { count: number; examples: string[] }>();
  private readonly problems = new Set<string>();

  countFault(name: string): void {
    this.faults.set(name, (this.faults.get(name) ?? 0) + 1);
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

  get hasPassed(): boolean {
    const isAllowed = Object.entries(VERDICTS).every(([name, passes]) => passes || !this.verdicts.has(name));
    return isAllowed && this.problems.size === 0;
  }

  describe(): string {
    const verdicts = Object.keys(VERDICTS).flatMap((name) => {
      const { count = 0, examples = [] } = this.verdicts.get(name) ?? {};
      return [`${String(count).padStart(6)}  ${name}`, ...examples.map((detail) => `          ${detail}`)];
    });
    const faults = [...this.faults].map(([name, count]) => `${count} ${name}`).join(', ');
    return [`Faults: ${faults}.`, ...verdicts, ...this.problems].join('\n');
  }
}
