import { describeHostContract } from './contract.js';
import { GITHUB } from './contract/github-driver.js';
import { GITLAB } from './contract/gitlab-driver.js';
import { MEMORY } from './contract/memory-driver.js';

// Gitea's needs a real server, so it is run by `npm run check:gitea-contract`.
describeHostContract('GitHub', GITHUB);
describeHostContract('GitLab', GITLAB);
describeHostContract('in memory', MEMORY);
