import { describe, expect, test } from '@jest/globals';
import { testChecks } from './contract/checks.js';
import { testComments, testReactions } from './contract/conversation.js';
import { CAPABILITIES, type Capability, type HostUnderTest } from './contract/driver.js';
import { testRepository } from './contract/repository.js';
import { Stage } from './contract/scene.js';
import { testTalk } from './contract/talk.js';
import { testWebhooks } from './contract/webhooks.js';

/** Declares the tests that every adapter of the `Host` port must pass. A new host brings a driver for them. */
export function describeHostContract(name: string, subject: HostUnderTest): void {
  describe(`the host ${name}`, () => {
    const stage = new Stage(subject);

    test('has the capabilities that are tested for it, and no others', async () => {
      const { host, repository, conversation } = await stage.openPull();
      const has: Record<Capability, boolean> = {
        redelivery: host.redelivery !== undefined,
        listUpdatedPulls: repository.listUpdatedPulls !== undefined,
        readOwnersFile: repository.readOwnersFile !== undefined,
        checks: repository.checks !== undefined,
        'checks.list': repository.checks?.list !== undefined,
        setResolved: conversation.setResolved !== undefined,
        announcesResolving: conversation.announcesResolving === true,
        listUserComments: conversation.listUserComments !== undefined,
      };

      expect(CAPABILITIES.filter((capability) => has[capability]).sort()).toEqual(
        subject.capabilities.toSorted(),
      );
      // Polling finds only that something changed, so a lost comment must be readable too.
      expect(has.redelivery || (has.listUpdatedPulls && has.listUserComments)).toBe(true);
    });

    describe('webhooks', () => {
      testWebhooks(stage);
    });
    describe('a repository', () => {
      testRepository(stage);
    });
    describe('comments', () => {
      testComments(stage);
    });
    describe('reactions', () => {
      testReactions(stage);
    });
    describe('talk', () => {
      testTalk(stage);
    });
    describe('checks', () => {
      testChecks(stage);
    });
  });
}
