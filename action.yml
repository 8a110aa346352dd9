name: diffjury
description: Reviews a pull request with parallel specialist reviewers, and posts one short review.
branding: { icon: check-circle, color: blue }

inputs:
  github-token:
    description: Reads the pull request and posts the review.
    default: ${{ github.token }}
  openai-api-key:
    description: The key of the model's endpoint. With no key and no address, the analyzers run alone.
  openai-base-url:
    description: The address of an OpenAI-compatible endpoint. By default, OpenAI's own.
  provider:
    description: openai, anthropic, azure or bedrock. By default, openai.
  anthropic-api-key:
    description: The key, for the provider anthropic.
  anthropic-base-url:
    description: The address of a gateway, for the provider anthropic. By default, Anthropic's own.
  azure-openai-api-key:
    description: The key, for the provider azure.
  azure-openai-endpoint:
    description: The address of the resource, for the provider azure.
  bedrock-api-key:
    description: The key, for the provider bedrock. Without it, the job's AWS credentials are used.
  aws-region:
    description: The region, for the provider bedrock.
  model:
    description: The model that reviews. On Azure, its deployment.
  small-model:
    description: The model for the lighter roles.
  fail-on:
    description: >-
      Fail while a finding this severe is open: critical, major, minor, info or never.
      By default, fail_on in .github/diffjury.yml.
  fail-on-risk:
    description: Fail at this risk score or above, from 0 to 100. By default, fail_on_risk in .github/diffjury.yml.
  sarif:
    description: SARIF files with other tools' results for the pull request's head, one on each line.

outputs:
  status:
    description: complete, partial, failed or skipped.
    value: ${{ steps.review.outputs.status }}
  gate:
    description: passed, failed or incomplete.
    value: ${{ steps.review.outputs.gate }}
  findings:
    description: How many findings are open.
    value: ${{ steps.review.outputs.findings }}
  risk:
    description: The risk score, from 0 to 100.
    value: ${{ steps.review.outputs.risk }}
  posted:
    description: true if the review was posted as comments, otherwise false.
    value: ${{ steps.review.outputs.posted }}
  report-file:
    description: The path of the report as JSON.
    value: ${{ steps.review.outputs.report-file }}
  sarif-file:
    description: The path of the report as SARIF.
    value: ${{ steps.review.outputs.sarif-file }}

runs:
  using: composite
  steps:
    # From the lock file, in the Action's own folder, with no install scripts and none of the inputs.
    - name: Build diffjury
      shell: bash
      working-directory: ${{ github.action_path }}
      run: node scripts/prepare.js

    - name: Review the pull request
      id: review
      shell: bash
      run: exec node "$GITHUB_ACTION_PATH/dist/action/main.js"
      # A runner sets no INPUT_ variables for a composite action.
      env:
        INPUT_GITHUB_TOKEN: ${{ inputs.github-token }}
        INPUT_OPENAI_API_KEY: ${{ inputs.openai-api-key }}
        INPUT_OPENAI_BASE_URL: ${{ inputs.openai-base-url }}
        INPUT_PROVIDER: ${{ inputs.provider }}
        INPUT_ANTHROPIC_API_KEY: ${{ inputs.anthropic-api-key }}
        INPUT_ANTHROPIC_BASE_URL: ${{ inputs.anthropic-base-url }}
        INPUT_AZURE_OPENAI_API_KEY: ${{ inputs.azure-openai-api-key }}
        INPUT_AZURE_OPENAI_ENDPOINT: ${{ inputs.azure-openai-endpoint }}
        INPUT_BEDROCK_API_KEY: ${{ inputs.bedrock-api-key }}
        INPUT_AWS_REGION: ${{ inputs.aws-region }}
        INPUT_MODEL: ${{ inputs.model }}
        INPUT_SMALL_MODEL: ${{ inputs.small-model }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_FAIL_ON_RISK: ${{ inputs.fail-on-risk }}
        INPUT_SARIF: ${{ inputs.sarif }}
