import { z } from 'zod';
import { readWebhookAddress, type WebhookAddress } from './webhook-address.js';

export const LONGEST_APP_NAME = 34;

const text = z.string().trim().catch('');

/** The form's fields, as they were typed. */
export const formSchema = z.object({ organisation: text, name: text, address: text, relay: text, lan: text });
export type Form = z.infer<typeof formSchema>;
export type Problems = Partial<Record<keyof Form, string>>;

export interface Answers extends WebhookAddress {
  /** Empty for the user's own account. */
  organisation: string;
  name: string;
}

/** Where the App is made, and where the service listens. */
export interface Place {
  host: string;
  /** Only an Enterprise Server can be on the user's own network. */
  isOwnServer: boolean;
  port: number;
}

export function readAnswers(
  form: Form,
  place: Place = { host: 'github.com', isOwnServer: false, port: 3000 },
): { answers: Answers } | { problems: Problems } {
  const problems: Problems = {};
  const organisation = form.organisation.replace(/^@/, '');
  if (!/^[\w-]*$/.test(organisation)) {
    problems.organisation = 'Give the short name from its address: acme for github.com/acme.';
  }
  if (form.name === '' || form.name.length > LONGEST_APP_NAME) {
    problems.name = `GitHub needs a name of 1 to ${LONGEST_APP_NAME} characters.`;
  }
  const webhook = readWebhookAddress(form.address, {
    ...place,
    isRelay: form.relay !== '',
    sharesNetwork: place.isOwnServer && form.lan !== '',
  });
  if ('problem' in webhook) return { problems: { ...problems, address: webhook.problem } };
  if (Object.keys(problems).length > 0) return { problems };
  return { answers: { organisation, name: form.name, ...webhook } };
}
