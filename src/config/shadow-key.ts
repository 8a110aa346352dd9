/** The key at the start of a line, perhaps with a word after it, and with any value but a no. */
const SHADOW_KEY = /^\uFEFF?["']?shadow[\w -]{0,10}["']?[:=](?![\s"']*(?:false|no|off)\b)/im;

/** For a file with a fault, which must not be what makes a silent trial speak up. */
export function seemsToAskForShadow(text: string): boolean {
  return SHADOW_KEY.test(text);
}
