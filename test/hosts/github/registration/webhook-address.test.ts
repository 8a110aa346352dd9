import { expect, test } from '@jest/globals';
import { formSchema, readAnswers } from '../../../../src/hosts/github/registration/answers.js';
import { readWebhookAddress } from '../../../../src/hosts/github/registration/webhook-address.js';

const AROUND = { host: 'github.com', port: 3000, isRelay: false, sharesNetwork: false };
const HOOK = 'https://a.example/api/github/webhooks';

test.each([
  ['a.example', HOOK],
  ['HTTPS://A.example/', HOOK],
  [`${HOOK}/#top`, HOOK],
  ['http://a.example:3000', 'http://a.example:3000/api/github/webhooks'],
  ['https://a.example/bot/api/github/webhooks', 'https://a.example/bot/api/github/webhooks'],
  ['httpbin.example', 'https://httpbin.example/api/github/webhooks'],
  ['172.32.0.1', 'https://172.32.0.1/api/github/webhooks'],
])('%s is taken as it was meant', (typed, webhookUrl) => {
  expect(readWebhookAddress(typed, AROUND)).toEqual({ webhookUrl, isRelay: false, corrections: [] });
});

test.each([
  ['https//a.example', HOOK, 'begins with https://'],
  ['https:/a.example', HOOK, 'begins with https://'],
  ['https://https://a.example', HOOK, 'begins with https://'],
  ['https//smee.io/abc', 'https://smee.io/abc', 'begins with https://'],
  ['a.example/webhook', HOOK, 'only at /api/github/webhooks'],
  ['a.example/api/github', HOOK, 'only at /api/github/webhooks'],
  ['a.example/api/gitea/webhooks', HOOK, 'only at /api/github/webhooks'],
  ['a.example/dashboard/queues', HOOK, 'only at /api/github/webhooks'],
  ['a.example/bot/', 'https://a.example/bot/api/github/webhooks', 'must take /bot off'],
])('%s is corrected, with the reason', (typed, webhookUrl, reason) => {
  expect(readWebhookAddress(typed, AROUND)).toMatchObject({
    webhookUrl,
    corrections: [expect.stringContaining(reason)],
  });
});

test.each([
  ['asdf', 'has no domain'],
  ['3000', 'only a port'],
  ['http://:3000', 'only a port'],
  ['192.168.1.20:3000', 'private network'],
  ['http://10.0.0.5', 'private network'],
  ['172.31.0.1', 'private network'],
  ['[fd00::1]', 'private network'],
  ['[::ffff:192.168.1.20]', 'private network'],
  ['laptop.local.', 'private network'],
  ['192.168.1', 'Give a web address'],
  ['a,example.com', 'Give a web address'],
  ['a.example or b.example', 'Give a web address'],
  ['me@a.example', 'Give a web address'],
  ['htps://a.example', 'Give a web address'],
  ['/api/github/webhooks', 'Give a web address'],
  ['a.example:3000', 'plain HTTP'],
  ['https://github.com/acme/shop', "GitHub's own address"],
])('%s is refused, with the reason', (typed, reason) => {
  expect(readWebhookAddress(typed, AROUND)).toEqual({ problem: expect.stringContaining(reason) });
});

test.each([
  [true, 'on', 'answers'],
  [true, '', 'problems'],
  [false, 'on', 'problems'],
])('a private address on a server of their own (%s) with the box %j gives %s', (isOwnServer, lan, result) => {
  const form = formSchema.parse({ name: 'reviewer', address: 'http://10.0.0.5:3000', lan });
  expect(readAnswers(form, { host: 'git.example', isOwnServer, port: 3000 })).toHaveProperty(result);
});
