import { unique } from '../domain/collections.js';
import type { LoadedConfig } from './load-config.js';

/** The settings for a change of the past: those of its time, but what must not be sent today is not sent either. */
export function withTodaysNeverSend<Past extends LoadedConfig>(past: Past, today: LoadedConfig): Past {
  const { never_send, isIgnoreUnknown } = today.config;
  return {
    ...past,
    config: {
      ...past.config,
      never_send: [...past.config.never_send, ...never_send],
      isIgnoreUnknown: past.config.isIgnoreUnknown ?? isIgnoreUnknown,
    },
    notices: isIgnoreUnknown ? unique([...past.notices, ...today.notices]) : past.notices,
  };
}
