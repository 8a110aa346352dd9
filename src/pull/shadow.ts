import { Refused } from '../domain/errors.js';
import type { HostRepository } from './ports/host.js';

/** A method of the host's port with any other name is taken to write, so one that is added later is held too. */
const READS = /^(?:get|list|find|read|has)(?![a-z])/;
const OPENS = /^open(?![a-z])/;
/** Members that are not part of the host's API. */
const DATA = ['facts', 'remote', 'dialect'];

export class Shadowed extends Refused {
  constructor() {
    super('Shadow mode is on, so nothing is written to the host.');
  }
}

/** The one place that enforces shadow mode: while it is on, every write through the result rejects with `Shadowed`. */
export function withShadow(
  repository: HostRepository,
  isShadowed: NonNullable<HostRepository['isShadowed']>,
): HostRepository {
  const guard = <Port extends object>(port: Port): Port =>
    new Proxy(port, {
      get(target, key) {
        if (key === 'isShadowed') return isShadowed;
        const member: unknown = Reflect.get(target, key);
        if (typeof key === 'symbol' || key in Object.prototype || DATA.includes(key)) return member;
        if (typeof member !== 'function')
          return typeof member === 'object' && member ? guard(member) : member;
        const call = (...args: unknown[]): unknown => Reflect.apply(member, target, args);
        if (READS.test(key)) return call;
        if (OPENS.test(key)) return (...args: unknown[]) => guard(call(...args) as object);
        return async (...args: unknown[]) => {
          if (await isShadowed()) throw new Shadowed();
          return call(...args);
        };
      },
    });
  return guard(repository);
}
