# Stands before git on the PATH of sandboxed commands. A repository's config is read-only there and
# the signing key is absent, and git would notice either only after it had done half of its work.
# So this has midturn do those parts, or refuses before anything changes. GitRequests.java is the
# other end; it sets $git and $requests above these lines. macOS runs this with bash 3.2.

# Sends the words to midturn, and waits for its answer.
request() {
  local IFS=$'\n' name=${name:-$requests/$$-$RANDOM$RANDOM} answer
  ln -s "$common"$'\n'"$*" "$name.request" || return
  until answer=$(readlink "$name.answer"); do sleep 0.02; done
  rm -f "$name.answer"
  [[ $answer == ok ]] || { echo "git in the sandbox: $answer" >&2; return 1; }
}

# Git runs this script again in the place of ssh-keygen or gpg, with the arguments for that.
if [[ ${MIDTURN_SIGNS_FOR-} && ($1 == -Y || $1 == --status-fd=* || $1 == --keyid-format=*) ]]; then
  common=$MIDTURN_SIGNS_FOR name=$requests/$$-$RANDOM$RANDOM
  trap 'rm -f "$name".*' EXIT
  case "$1 $2" in
    "-Y sign") cp "${!#}" "$name.data" && request sign && cp "$name.signature" "${!#}.sig" ;;
    -Y*) exec ssh-keygen "$@" ;;
    *-bsau) cat >"$name.data" && request sign && cat "$name.signature" && printf '\n[GNUPG:] SIG_CREATED \n' >&2 ;;
    *) exec gpg "$@" ;;
  esac
  exit
fi

options=()
while [[ ${1-} == -* ]]; do
  case $1 in -C | -c | --git-dir | --work-tree | --namespace) options+=("$1") && shift ;; esac
  options+=("$1")
  shift
done
real() { "$git" "${options[@]}" "$@"; }
become() { exec "$git" "${options[@]}" "$@"; }

case ${1-} in
  config | branch | checkout | switch | push | remote | submodule | worktree | sparse-checkout) ;;
  commit | merge | rebase | cherry-pick | revert | am | pull | tag) ;;
  gc | repack | maintenance) ;;
  *) become "$@" ;;
esac
common=$(real rev-parse --path-format=absolute --git-common-dir 2>/dev/null)
[[ -f $common/config && ! -w $common/config && -w $common ]] || become "$@"

arguments=("$@")
# Whether any argument matches the regular expression.
has() {
  local word
  for word in "${arguments[@]:1}"; do [[ $word =~ ^($1)$ ]] && return; done
  return 1
}

refuse() {
  echo "git in the sandbox: 'git $1' would change the repository's config, which is read-only. Nothing was changed." >&2
  exit 128
}

branches() { real for-each-ref --format='%(refname:lstrip=2)' refs/heads; }
# The lines of $1 that $2 lacks.
only_in() { grep -vxF -e "$2" <<<"$1"; }

# Has the branch $1 follow $2, as `git branch -u` would.
track() {
  local ref remote
  ref=$(real rev-parse --symbolic-full-name "$2" 2>/dev/null)
  for remote in $(real remote); do
    if [[ $ref == "refs/remotes/$remote/"* ]]; then
      request track "$1" "$remote" "refs/heads/${ref#"refs/remotes/$remote/"}" &&
        { has '-[a-z]*q[a-z]*|--quiet' || echo "branch '$1' set up to track '${ref#refs/remotes/}'."; }
      return
    fi
  done
  [[ $3 != explicit || $ref != refs/heads/* ]] || request track "$1" . "$ref"
}

# Renames or deletes. Git does that to the branch first, and then complains of the config.
rename_or_delete() {
  local before after errors status gone new branch
  before=$(branches)$'\n'$(real branch --show-current)
  { errors=$(LC_ALL=C real "$@" 2>&1 >&3); status=$?; } 3>&1
  after=$(branches)$'\n'$(real branch --show-current)
  gone=$(only_in "$before" "$after" | sort -u)
  if has '-[a-z]*[mM][a-z]*|--move' && [[ $errors == *config-file\ failed* || $errors == *config\ file\ failed* ]]; then
    status=0 new=${!#}
    [[ -z $gone ]] || { request remove "$new" && request rename "$gone" "$new"; } || status=1
  else
    for branch in $gone; do request remove "$branch" || status=1; done
  fi
  [[ -z $errors ]] || grep -viE 'config.file failed|could not (write|lock) config file' <<<"$errors" >&2
  exit $status
}

# Runs a command that may create a branch, and then sets up what the new branch follows.
create() {
  local before branch origin mode=implied words=() word
  has '--no-track' && become "$@"
  for word in "$@"; do
    case $word in -t | --track | --track=direct) mode=explicit word=--no-track ;; --track=*) refuse "$1 $word" ;; esac
    words+=("$word")
  done
  [[ $mode == explicit || $(real config branch.autoSetupMerge) != false ]] || become "$@"
  before=$(branches)
  real -c branch.autoSetupMerge=false "${words[@]}" || exit
  for branch in $(only_in "$(branches)" "$before"); do
    origin=$(real log -g -1 --format=%gs "refs/heads/$branch" --)
    [[ $origin != "branch: Created from "* ]] || track "$branch" "${origin#branch: Created from }" $mode || exit
  done
  # These reset a branch that may exist, to the start that comes last.
  branch=$(real branch --show-current)
  if has '-q?[BC]' && [[ -z $(only_in "$branch" "$before") ]]; then track "$branch" "${!#}" $mode || exit; fi
  exit 0
}

case $1 in
  config)
    # Installers of hooks set the same value each time, and ignore a failure, so midturn is told.
    [[ $# == 3 && $2 != -* && $3 && $(real config --local "$2" 2>/dev/null) == "$3" ]] && exit
    real "$@"
    status=$?
    ((status != 4 && status != 255)) || request failed "${*:2}"
    exit $status
    ;;
  gc | repack | maintenance) has --auto || request repack || exit 128 ;;
  push) ! has '-[a-z]*u[a-z]*|--set-upstream' || refuse "push -u" ;;
  remote | submodule | worktree | sparse-checkout)
    [[ $2 == foreach ]] || ! has 'add|rename|remove|rm|move|init|--init|deinit|sync|set|set-url|disable' || refuse "$*"
    ;;
  branch)
    ! has '-[cC]|--copy' || refuse "$*"
    [[ $2 != --set-upstream-to=* ]] || set -- branch -u "${2#*=}" "${@:3}"
    if [[ $2 == -u || $2 == --set-upstream-to ]] && real rev-parse -q --verify "$3" >/dev/null; then
      branch=${4:-$(real branch --show-current)}
      real show-ref -q "refs/heads/$branch" && { track "$branch" "$3" explicit; exit; }
    fi
    ! has '-[a-z]*[mMdD][a-z]*|--move|--delete' || rename_or_delete "$@"
    create "$@"
    ;;
  checkout | switch) create "$@" ;;
  *)
    [[ $1 == tag ]] && setting=tag.gpgSign asked='-s|--sign' || setting=commit.gpgSign asked='-S|--gpg-sign'
    if { has "$asked" || [[ $(real config --bool $setting) == true ]]; } &&
      ! has '--no-gpg-sign|--no-sign|--abort|--quit|--ff-only|--dry-run' &&
      ! { [[ $1 == tag ]] && { (($# == 1)) || has '-l|--list|-d|--delete|--contains|--points-at|--sort=.*'; }; }; then
      request may-sign || { echo "Nothing was changed." >&2; exit 128; }
      export MIDTURN_SIGNS_FOR=$common
      options+=(-c "gpg.ssh.program=$0" -c "gpg.program=$0")
    fi
    ;;
esac
become "$@"
