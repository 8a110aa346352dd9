import { html } from 'hono/html';
import { LONGEST_APP_NAME, type Form, type Place, type Problems } from './answers.js';
import { autoSubmit, layout, type Html } from './layout.js';
import type { ManifestForm } from './manifest.js';
import type { WebhookAddress } from './webhook-address.js';

/** `unwanted` is for `--no-model`. */
export type ModelState = 'configured' | 'missing' | 'unwanted';

export function formPage(
  place: Place & { dotenvPath: string },
  model: ModelState | undefined,
  form: Form,
  problems: Problems,
): Html {
  const field = (name: keyof Form, label: string, hint: string): Html =>
    html`<label for="${name}">${label}</label>
      <input
        type="text"
        id="${name}"
        name="${name}"
        value="${form[name]}"
        autocapitalize="off"
        spellcheck="false"
        aria-describedby="${name}-hint"
        aria-invalid="${String(name in problems)}"
      />
      <small id="${name}-hint" class="${name in problems ? 'problem' : ''}"
        >${problems[name] ?? hint}</small
      >`;

  return layout(
    'Set up diffjury',
    html`<p>
        This creates a GitHub App of your own on ${place.host}, and saves its credentials to
        <code>${place.dotenvPath}</code>. You then choose the repositories that it reviews.
      </p>
      ${warnOfModel(model, place.dotenvPath)}
      <form method="post">
        ${field(
          'organisation',
          'Organisation',
          'Leave empty for your own account. The App can be installed only on the account that owns it.',
        )}
        ${field(
          'name',
          'App name',
          `Shown on every review. Unique on ${place.host}, and at most ${LONGEST_APP_NAME} characters.`,
        )}
        ${field(
          'address',
          'Public address',
          'Where GitHub reaches this service, such as https://diffjury.example.com. If you have none, start ' +
            'a channel at smee.io and paste it; whoever knows a channel can read the events sent to it.',
        )}
        <label class="choice">
          <input type="checkbox" name="relay" ${form.relay && 'checked'} />
          This is a channel on my own smee-compatible relay
        </label>
        ${
          place.isOwnServer &&
          html`<label class="choice">
            <input type="checkbox" name="lan" ${form.lan && 'checked'} />
            ${place.host} is on the same private network as this address
          </label>`
        }
        <button>Continue to GitHub</button>
      </form>`,
  );
}

function warnOfModel(model: ModelState | undefined, dotenvPath: string): Html | undefined {
  if (model === 'unwanted')
    return html`<p>No model is used, because of <code>--no-model</code>. Only the analyzers will review.</p>`;
  if (model !== 'missing') return undefined;
  return html`<p class="problem" role="alert">
    No model is configured, so diffjury would stop once the App is saved. Before you continue, add
    <code>OPENAI_API_KEY</code> or the variables of another model to <code>${dotenvPath}</code>. To run the
    analyzers alone, start it with <code>--no-model</code>.
  </p>`;
}

/** It goes on by itself, unless there is a correction to read first. */
export function handOverPage(
  { action, manifest }: ManifestForm,
  { webhookUrl, corrections }: WebhookAddress,
): Html {
  const isCorrected = corrections.length > 0;
  return layout(
    'On to GitHub',
    html`${
        isCorrected &&
        html`<p role="alert">
          The address was corrected to <code>${webhookUrl}</code>. ${corrections.join(' ')} If that is wrong,
          go back and change it.
        </p>`
      }
      <p>GitHub will ask you to confirm the new App, then send you back here.</p>
      <form method="post" action="${action}">
        <input type="hidden" name="manifest" value="${manifest}" />
        <button>Continue to GitHub</button>
      </form>
      ${!isCorrected && autoSubmit()}`,
  );
}

export function failurePage(cause: string, links: { retry: string; restart: string }): Html {
  return layout(
    'The App is not connected yet',
    html`<p class="problem" role="alert">${cause}</p>
      <p>
        Keep diffjury running and try again; GitHub holds the credentials for an hour. If you start over,
        delete the unfinished App in GitHub's developer settings, which also frees its name.
      </p>
      <a class="button" href="${links.retry}">Try again</a> <a href="${links.restart}">Start over</a>`,
  );
}

export function problemPage(cause: string): Html {
  return layout(
    'diffjury cannot go on',
    html`<p class="problem" role="alert">${cause}</p>
      <p>Correct that, and reload this page.</p>`,
  );
}

export function wrongLinkPage(): Html {
  return layout(
    'diffjury is waiting to be set up',
    html`<p>
      Open the whole link that it printed in the terminal. A link from an earlier run no longer works.
    </p>`,
  );
}
