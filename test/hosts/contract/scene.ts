import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import type { InstalledRepository } from '../../../src/domain/repository.js';
import type { Conversation } from '../../../src/pull/ports/conversation.js';
import type { HostEvent } from '../../../src/pull/ports/events.js';
import type { Host, HostRepository } from '../../../src/pull/ports/host.js';
import { eventually } from '../../support/eventually.js';
import type {
  Capability,
  HostDriver,
  HostUnderTest,
  PullDriver,
  PullOptions,
  RepositoryDriver,
} from './driver.js';

/** A name that an address must escape. */
export const PATH = 'src/a b&c.txt';
export const SETTINGS = { path: '.github/diffjury.yml', text: 'language: Español\n' };
const WEBHOOK_WAIT_MS = 20_000;

const ROWS = Array.from({ length: 30 }, (_, index) => `row ${index + 1}\n`);
const BASE = { [PATH]: ROWS.join(''), [SETTINGS.path]: SETTINGS.text };
/** Line 10 becomes three lines, and `new.txt` is added. */
export const CHANGE: PullOptions = {
  files: { [PATH]: ROWS.with(9, 'one\ntwo\nthree\n').join(''), 'new.txt': 'new\n' },
  title: 'Count the rows',
  description: 'They were not counted.',
  labels: [],
  isDraft: false,
  isFork: false,
};

/** Takes one repository's webhooks, as the service does. */
export class Receiver {
  readonly received: { id: string; event: HostEvent | undefined }[] = [];
  readonly statuses: number[] = [];
  /** While it is set, nothing can be queued. */
  isDown = false;
  url = '';
  private readonly server = createServer();

  async listen(host: Host): Promise<void> {
    const listener = await host.createWebhookListener(async (webhook) => {
      if (this.isDown) throw new Error('The queue is down.');
      this.received.push({ id: webhook.id, event: webhook.readEvent() });
    });
    this.server.on('request', (request, response) => {
      response.on('finish', () => this.statuses.push(response.statusCode));
      void listener(request, response);
    });
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}${host.webhookPath}`;
  }

  /** The first event about a pull request that comes of `act`. A real host sends it a moment later. */
  async hear(act: () => Promise<unknown>): Promise<Extract<HostEvent, { pull: number }>> {
    const start = this.received.length;
    const list = (): Extract<HostEvent, { pull: number }>[] =>
      this.received.slice(start).flatMap(({ event }) => (event && 'pull' in event ? event : []));
    await act();
    await eventually('a webhook has come', () => list().length > 0, WEBHOOK_WAIT_MS);
    return list()[0] as Extract<HostEvent, { pull: number }>;
  }

  async waitForAnswer(status: number): Promise<void> {
    await eventually(
      `a webhook is answered with ${status}`,
      () => this.statuses.includes(status),
      WEBHOOK_WAIT_MS,
    );
  }

  close(): void {
    this.server.close().closeAllConnections();
  }
}

export interface RepositoryScene {
  host: Host;
  receiver: Receiver;
  hosted: RepositoryDriver;
}

/** An open pull request, from the people's side (`hosted`, `pull`) and from the port's. */
export interface Scene extends RepositoryScene {
  pull: PullDriver;
  /** As its first webhook named it, which is all that the service knows. */
  known: InstalledRepository;
  repository: HostRepository;
  conversation: Conversation;
}

/** Runs one host for a `describe` block, and gives each test a repository of its own. */
export class Stage {
  driver!: HostDriver;
  private readonly receivers: Receiver[] = [];

  constructor(readonly subject: HostUnderTest) {
    beforeAll(async () => {
      this.driver = await subject.start();
    }, 180_000);
    afterEach(() => {
      for (const receiver of this.receivers.splice(0)) receiver.close();
      // oxlint-disable-next-line jest/no-standalone-expect -- it holds for every test
      expect(this.driver.takeViolations?.() ?? []).toEqual([]);
    });
    afterAll(() => this.driver.stop());
  }

  has(capability: Capability): boolean {
    return this.subject.capabilities.includes(capability);
  }

  /** Declares a test only for a host that states the capability. */
  testWith(capability: Capability, name: string, body: () => Promise<void>): void {
    // oxlint-disable-next-line jest/expect-expect, jest/valid-title -- the caller gives both
    if (this.has(capability)) test(`with ${capability}, ${name}`, body);
  }

  async createRepository(webhookSecret?: string): Promise<RepositoryScene> {
    const host = await this.driver.connect(webhookSecret);
    const receiver = new Receiver();
    this.receivers.push(receiver);
    await receiver.listen(host);
    return { host, receiver, hosted: await this.driver.createRepository(BASE, receiver.url) };
  }

  async openPull(options: Partial<PullOptions> = {}): Promise<Scene> {
    const { host, receiver, hosted } = await this.createRepository();
    const opening = hosted.openPull({ ...CHANGE, ...options });
    const known = (await receiver.hear(() => opening)).repository;
    const pull = await opening;
    const repository = host.openRepository(known);
    return {
      host,
      receiver,
      hosted,
      pull,
      known,
      repository,
      conversation: repository.openConversation(pull.number),
    };
  }
}
