import { describeHostContract } from './contract.js';
import { GITEA } from './contract/gitea-driver.js';

describeHostContract('Gitea', GITEA);
