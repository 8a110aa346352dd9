/** Holds what the analysis process prints. It lies in the folder in which that runs, which is its own. */
export const STDOUT_FILE = 'stdout';
