import { describeError } from '../../domain/errors.js';
import { clip, oneLine } from '../../domain/text.js';
import { maskSecrets } from './mask.js';

/** All of an error that may be logged, stored or posted. Its other fields can hold a request's body. */
export function describeCause(error: unknown): string {
  return clip(oneLine(maskSecrets(describeError(error))), 400);
}
