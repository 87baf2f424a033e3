package dev.midturn.conformance.crash;

import java.util.Random;

/** Where a kill is aimed. It lands a random time after the event, up to {@code spread}. */
enum Moment {
  /** Submissions have been written, and not all are acknowledged. */
  SUBMIT(4),
  /** A response has just ended, with steers waiting. */
  CONSUME(20),
  /** A queued shell command has just been approved. */
  SHELL(120),
  /** The turn's last response has just ended, with one more submission on its way. */
  TURN_END(10),
  /** While a steer holds a batch, and is edited. */
  HOLD(30),
  /** While held calls are released. */
  RELEASE(150),
  /** An undo or a redo has been sent. */
  UNDO(120),
  /** An undo or a redo has changed its first file. */
  RESTORE(40),
  /** Prompts of version 2 have been written: one that opens a turn, and some that steer it. */
  PROMPT(40),
  /** A response has just ended, with prompts of version 2 held. */
  INSERT(20),
  /** A summary has been asked for, and mostly written, with steers unanswered. */
  COMPACTION(20),
  /** A session's owner and its guests have all sent prompts, and the owner is killed. */
  OWNER(150),
  /** The same, and a guest is killed. */
  GUEST(150),
  /** A root has been prompted, and is about to start its children. */
  SPAWN(400),
  /** Its children are at work, and steers to the tree and to one of them have been written. */
  TREE(600),
  /** A server is busy with several sessions, whose links are being cut. */
  SERVING(60);

  private final int spreadMillis;

  Moment(int spreadMillis) {
    this.spreadMillis = spreadMillis;
  }

  /** Short delays are the likelier, because the transactions come early and close together. */
  long delayNanos(Random random) {
    return (long) (Math.pow(random.nextDouble(), 2) * spreadMillis * 1e6);
  }
}
