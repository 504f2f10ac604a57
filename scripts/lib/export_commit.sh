# shellcheck shell=bash
# Sourced, not run.

# export_commit REPOSITORY COMMIT FOLDER: checks the commit out, whole or not at all. The folder is
# a repository of its own, so that a suite records the right revision and ours gains no worktree.
export_commit() (
  # Inside a git hook these would lead back to our repository.
  mapfile -t repository_variables < <(git rev-parse --local-env-vars)
  unset "${repository_variables[@]}"
  draft=$(mktemp -d "$3.XXXXXX") || exit
  trap 'rm -rf "$draft"' EXIT
  git init --quiet "$draft" &&
    git -C "$draft" fetch --quiet --depth=1 "$1" "$2" &&
    git -C "$draft" checkout --quiet --detach "$2" &&
    mv -T "$draft" "$3"
)
