package io.ringcache.faults;

import io.ringcache.harness.Child;

/** Ends a fault. */
interface Cure {
  Cure NONE = () -> {};

  void apply() throws Exception;

  /** Stops the process, until the cure. */
  static Cure afterFreezing(Child process) {
    process.signal("STOP");
    return () -> process.signal("CONT");
  }
}
