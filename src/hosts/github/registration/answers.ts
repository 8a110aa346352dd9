import { z } from 'zod';

const WEBHOOK_PATH = '/api/github/webhooks';
export const LONGEST_APP_NAME = 34;

const LOCAL_HOST = /^(?:(?:.+\.)?localhost\.?|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;
const RELAY_HOST = /^(?:www\.)?smee\./;

const text = z.string().trim().catch('');

/** The form's fields, as they were typed. */
export const formSchema = z.object({ organisation: text, name: text, address: text, relay: text });
export type Form = z.infer<typeof formSchema>;
export type Problems = Partial<Record<keyof Form, string>>;

export interface Answers {
  /** Empty for the user's own account. */
  organisation: string;
  name: string;
  webhookUrl: string;
  /** Whether deliveries must be collected from `webhookUrl`, rather than arriving through it. */
  isRelay: boolean;
}

export function readAnswers(form: Form): { answers: Answers } | { problems: Problems } {
  const problems: Problems = {};
  const organisation = form.organisation.replace(/^@/, '');
  if (!/^[\w-]*$/.test(organisation)) {
    problems.organisation = 'Give the short name from its address: acme for github.com/acme.';
  }
  if (form.name === '' || form.name.length > LONGEST_APP_NAME) {
    problems.name = `GitHub needs a name of 1 to ${LONGEST_APP_NAME} characters.`;
  }
  const webhook = readAddress(form.address, form.relay !== '');
  if ('problem' in webhook) return { problems: { ...problems, address: webhook.problem } };
  if (Object.keys(problems).length > 0) return { problems };
  return { answers: { organisation, name: form.name, ...webhook } };
}

function readAddress(
  address: string,
  saidToBeRelay: boolean,
): Pick<Answers, 'webhookUrl' | 'isRelay'> | { problem: string } {
  const url = URL.parse(address.includes('://') ? address : `https://${address}`);
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    return { problem: 'Give a web address, such as https://diffjury.example.com.' };
  }
  if (LOCAL_HOST.test(url.hostname)) {
    return {
      problem:
        `GitHub sends webhooks from its own servers, which cannot reach ${url.hostname} on this machine. ` +
        'Give the address of a proxy or tunnel that leads here, or start a channel at smee.io and paste it.',
    };
  }
  const isRelay = saidToBeRelay || RELAY_HOST.test(url.hostname);
  if (isRelay && ['/', '/new'].includes(url.pathname)) {
    return { problem: `Start a channel at ${url.host}, and paste the address that it gives you.` };
  }
  if (url.pathname === '/') url.pathname = WEBHOOK_PATH;
  return { webhookUrl: url.href, isRelay };
}
