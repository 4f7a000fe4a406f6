package io.ringcache.membership;

import static io.ringcache.membership.SimEtcd.TIMEOUT_TICKS;

import io.ringcache.config.ConfigException;
import io.ringcache.ring.Provider;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** One seed's story: a warm cluster, a run of events, and then quiet until it has settled. */
final class SimSchedule {
  private static final int EVENTS = 10;
  private static final int SPARES = 3;
  private static final int MAX_SETTLING_TICKS = 25 * TIMEOUT_TICKS;

  private enum Event {
    START,
    KILL,
    STOP,
    RESTART,
    DRAIN,
    CANCEL_DRAIN,
    SET,
    OUTAGE,
    CUT,
    LAG
  }

  private final long seed;
  private final Random random;
  private final SimCluster cluster;
  private final SimEtcd etcd;
  private final SimInvariants invariants;
  private final Consumer<String> count;
  private final List<String> story = new ArrayList<>();
  private int quietFrom;

  SimSchedule(long seed, int workers, int processes, Consumer<String> count) {
    this.seed = seed;
    this.count = count;
    // Random's first draws are alike for neighbouring seeds.
    random = new Random(new SplittableRandom(seed).nextLong());
    cluster = new SimCluster(random, workers, processes, SPARES);
    etcd = cluster.etcd;
    invariants = new SimInvariants(cluster, count);
  }

  void run() {
    try {
      settle();
      cluster
          .running()
          .forEach(host -> cluster.pages.stream().filter(host::owns).forEach(host::read));
      int longestGap = random.nextInt(1, TIMEOUT_TICKS + 2);
      List<Event> kinds = List.of(Event.values());
      while (story.size() < EVENTS) {
        int before = story.size();
        inject(kinds.get(random.nextInt(kinds.size())));
        pass(story.size() > before ? random.nextInt(1, longestGap + 1) : 0);
      }
      pass(quietFrom - etcd.now());
      // A static ring waits for its dead until an operator gives them up.
      if (!etcd.records().settings().orElseThrow().inForce().dynamic()) {
        cluster.hosts.stream()
            .filter(host -> !host.running)
            .forEach(host -> etcd.commit(new Change(etcd.records()).forget(host.worker.id), 0));
      }
      settle();
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(
          "-Dseed=%d fails at tick %d, after %s: %s"
              .formatted(seed, etcd.now(), story, e.getMessage()),
          e);
    }
  }

  private void pass(int ticks) {
    for (int i = 0; i < ticks; i++) {
      cluster.tick(invariants);
    }
  }

  private void settle() {
    for (int i = 0; i < MAX_SETTLING_TICKS && invariants.unrest().isPresent(); i++) {
      pass(1);
    }
    invariants.checkSettled();
  }

  private void inject(Event event) {
    boolean midHandoff =
        cluster.running().stream().anyMatch(host -> host.worker.custody.isPending());
    Optional<String> done =
        switch (event) {
          case START -> onHost(host -> !host.running, this::start);
          case KILL -> onHost(host -> host.running, host -> host.running = false);
          case STOP -> onHost(host -> host.running, this::stop);
          case RESTART -> onHost(host -> host.running, this::restart);
          case DRAIN -> drain();
          case CANCEL_DRAIN -> cancelDrain();
          case SET -> set();
          case OUTAGE -> outage();
          case CUT -> onLink(link -> link.cutUntil(troubleFor(3 * TIMEOUT_TICKS)));
          case LAG ->
              onLink(
                  link ->
                      link.lag(random.nextInt(1, TIMEOUT_TICKS), troubleFor(3 * TIMEOUT_TICKS)));
        };
    done.ifPresent(
        detail -> {
          story.add("%d: %s %s".formatted(etcd.now(), event, detail));
          count.accept("event " + event);
          count.accept(midHandoff ? "events in mid-handoff" : "events at rest");
        });
  }

  private int troubleFor(int mostTicks) {
    int end = etcd.now() + random.nextInt(1, mostTicks + 1);
    quietFrom = Math.max(quietFrom, end);
    return end;
  }

  /** The first host is left running and undrained, since it may be a crowd. */
  private Optional<SimHost> pick(Predicate<SimHost> fit) {
    List<SimHost> fitting = cluster.hosts.stream().skip(1).filter(fit).toList();
    return fitting.isEmpty()
        ? Optional.empty()
        : Optional.of(fitting.get(random.nextInt(fitting.size())));
  }

  private Optional<String> onHost(Predicate<SimHost> fit, Consumer<SimHost> action) {
    Optional<SimHost> host = pick(fit);
    host.ifPresent(action);
    return host.map(picked -> picked.name);
  }

  private Optional<String> onLink(Consumer<SimLink> action) {
    if (random.nextInt(5) == 0) {
      action.accept(cluster.leader.link);
      return Optional.of("leader");
    }
    return onHost(host -> host.running, host -> action.accept(host.worker.link));
  }

  private void start(SimHost host) {
    host.start();
    host.worker.link.cutUntil(cluster.outageEnd);
  }

  private void stop(SimHost host) {
    host.worker.leave();
    host.running = false;
  }

  private void restart(SimHost host) {
    if (random.nextBoolean()) {
      stop(host);
    }
    start(host);
  }

  private Optional<String> drain() {
    return pick(host -> host.running)
        .filter(host -> command(now -> RingChanges.drainStart(now, Set.of(host.worker.id), false)))
        .map(host -> host.name);
  }

  private Optional<String> cancelDrain() {
    return pick(host -> etcd.records().drain(host.worker.id) != Drain.NONE)
        .filter(
            host ->
                command(now -> RingChanges.drainChange(now, Set.of(host.worker.id), Drain.NONE)))
        .map(host -> host.name);
  }

  private Optional<String> set() {
    RingEdit edit =
        switch (random.nextInt(3)) {
          case 0 -> new RingEdit(random.nextInt(3) == 0, null, null, null);
          case 1 -> new RingEdit(null, random.nextInt(2, 9), null, null);
          default ->
              new RingEdit(
                  null, null, random.nextBoolean() ? Provider.CAPACITY : Provider.DEFAULT, null);
        };
    return Optional.of(edit.toString())
        .filter(text -> command(now -> RingChanges.settingsChange(now, edit)));
  }

  private boolean command(Function<Records, Optional<Change>> decide) {
    try {
      return cluster.isEtcdUp()
          && decide.apply(etcd.records()).filter(change -> etcd.commit(change, 0)).isPresent();
    } catch (ConfigException refused) {
      return false;
    }
  }

  /** Processes come back one by one, so that the first sees a cluster that is nearly empty. */
  private Optional<String> outage() {
    if (!cluster.isEtcdUp()) {
      return Optional.empty();
    }
    int end = troubleFor(3 * TIMEOUT_TICKS);
    cluster.outageEnd = end;
    quietFrom = Math.max(quietFrom, end + TIMEOUT_TICKS);
    cluster.leader.link.cutUntil(end);
    cluster
        .running()
        .forEach(host -> host.worker.link.cutUntil(end + random.nextInt(TIMEOUT_TICKS)));
    return Optional.of("until " + end);
  }
}
