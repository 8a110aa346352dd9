import { describe, expect, it } from '@jest/globals';
import { formSchema, readAnswers, type Form } from '../../../../src/hosts/github/registration/answers.js';
import { webOrigin } from '../../../../src/hosts/github/registration/manifest.js';

function read(fields: Partial<Form>): ReturnType<typeof readAnswers> {
  return readAnswers(formSchema.parse({ name: 'reviewer', address: 'https://a.example', ...fields }));
}

describe('the registration form', () => {
  it.each([
    ['https://a.example', '', 'https://a.example/api/github/webhooks', false],
    [' a.example:8443/ ', '', 'https://a.example:8443/api/github/webhooks', false],
    ['https://a.example/bots/hook', '', 'https://a.example/bots/hook/api/github/webhooks', false],
    ['https://smee.io/abc', '', 'https://smee.io/abc', true],
    ['https://relay.example/abc', 'on', 'https://relay.example/abc', true],
  ])('turns %s into a webhook address', (address, relay, webhookUrl, isRelay) => {
    expect(read({ address, relay })).toMatchObject({ answers: { webhookUrl, isRelay } });
  });

  it.each([
    ['localhost:3000', 'cannot reach localhost'],
    ['http://127.1:3000', 'cannot reach 127.0.0.1'],
    ['http://[::1]', 'cannot reach [::1]'],
    ['https://smee.io/new', 'Start a channel'],
    ['ftp://a.example', 'Give a web address'],
    ['', 'Give a web address'],
  ])('explains why %j will not do', (address, explanation) => {
    expect(read({ address })).toEqual({ problems: { address: expect.stringContaining(explanation) } });
  });

  it('names every problem at once', () => {
    const problem = expect.any(String);

    expect(read({ organisation: '../acme', name: 'n'.repeat(35), address: '' })).toEqual({
      problems: { organisation: problem, name: problem, address: problem },
    });
  });

  it.each([
    ['https://api.github.com', 'https://github.com'],
    ['https://api.acme.ghe.com/', 'https://acme.ghe.com'],
    ['https://api.corp.example:8443/api/v3', 'https://api.corp.example:8443'],
  ])('goes to the site that belongs to %s', (apiUrl, origin) => {
    expect(webOrigin(apiUrl)).toBe(origin);
  });
});
