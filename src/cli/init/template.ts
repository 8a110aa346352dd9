import { DEFAULT_CONFIG } from '../../config/repository.js';

/** As it stands it changes nothing. A `#` with no space after it marks an example to uncomment. */
export const TEMPLATE = `# How diffjury reviews this repository. Every key is optional.
# It is read from the default branch, so a change cannot switch off its own review.

# The check fails while a finding this severe is open: critical, major, minor, info or never.
fail_on: ${DEFAULT_CONFIG.fail_on}

# Less severe findings are withheld.
min_severity: ${DEFAULT_CONFIG.min_severity}

# Whether the summary says what the change does.
overview: ${DEFAULT_CONFIG.overview}

# Paths that are not reviewed, as in .gitignore. Lock files, and generated and vendored code, never are.
#ignore: ['fixtures/**']

# Switches off any of security, correctness, performance, test and style.
#reviewers: { style: false }

# Files that the style reviewer holds a change to.
#style_guides: [docs/style.md]

# What reviewers should know about some paths. They also read REVIEW.md, AGENTS.md and CLAUDE.md.
#instructions:
#  - paths: ['db/**']
#    text: Every migration must be reversible.

# The language in which reviewers write.
#language: German
`;
