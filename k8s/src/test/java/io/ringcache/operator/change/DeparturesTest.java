package io.ringcache.operator.change;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringcache.operator.spec.ClusterSpec;
import io.ringcache.operator.spec.ClusterStatus.Departure;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DeparturesTest {
  private static final ClusterSpec.Drain LIMITS = new ClusterSpec.Drain(3600, 120);
  private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

  private Fleet fleet = fleet(2, 4);
  private List<Departure> pending = List.of();

  @Test
  void allWhoLeaveDrainTogetherAndNoneGoesBeforeTheLast() {
    Departures first = at(0, "ONLINE", "ONLINE", "ONLINE", "ONLINE");
    assertThat(first.toDrain()).containsExactly("id2", "id3");
    assertThat(first.nobodyStays()).isFalse();

    Departures second = at(10, "ONLINE", "ONLINE", "DRAINING", "DRAINED");
    assertThat(second.toDrain()).isEmpty();
    assertThat(second.pending()).isEqualTo(first.pending());

    assertThat(at(20, "ONLINE", "ONLINE", "DRAINED", "DRAINED").pending()).isEmpty();
  }

  @Test
  void theUuidIsThatOfTheRunningWorkerWithThePodsName() {
    fleet = fleet(1, 2);
    List<Registration> ring =
        List.of(
            new Registration("old", "w-1", "OFFLINE"),
            new Registration("first", "w-1", "ONLINE"),
            new Registration("second", "w-0", "ONLINE"));

    assertThat(Departures.plan(fleet, ring, pending, LIMITS, START).toDrain())
        .containsExactly("first");
  }

  @Test
  void aDeadWorkerIsDeregisteredOnceItsTimeIsUp() {
    at(0, "ONLINE", "ONLINE", "ONLINE", "OFFLINE");
    assertThat(at(119, "ONLINE", "ONLINE", "DRAINING", "OFFLINE").toDeregister()).isEmpty();

    // Not only at the end: the other's drain may be waiting to give it pages.
    assertThat(at(120, "ONLINE", "ONLINE", "DRAINING", "OFFLINE").toDeregister())
        .containsExactly("id3");
    assertThat(at(130, "ONLINE", "ONLINE", "DRAINED").pending()).isEmpty();
  }

  @Test
  void aWorkerThatRestartsLateInADrainGetsTheWholeTime() {
    at(0, "ONLINE", "ONLINE", "ONLINE", "ONLINE");
    assertThat(at(1000, "ONLINE", "ONLINE", "DRAINED", "OFFLINE").pending()).hasSize(2);
    assertThat(at(1010, "ONLINE", "ONLINE", "DRAINED", "ONLINE").toDrain()).containsExactly("id3");
    assertThat(at(1200, "ONLINE", "ONLINE", "DRAINED", "OFFLINE").pending()).hasSize(2);
  }

  @Test
  void aDrainThatNeverEndsIsGivenUp() {
    at(0, "ONLINE", "ONLINE", "ONLINE", "ONLINE");
    assertThat(at(3599, "ONLINE", "ONLINE", "DRAINING", "DRAINED").pending()).hasSize(2);
    assertThat(at(3600, "ONLINE", "ONLINE", "DRAINING", "DRAINED").pending()).isEmpty();
  }

  @Test
  void aPodThatNeverRegisteredIsNotWaitedFor() {
    assertThat(at(0, "ONLINE", "ONLINE").pending()).isEmpty();
  }

  @Test
  void onlyTheLastWorkersAreForced() {
    fleet = fleet(0, 2);
    assertThat(at(0, "ONLINE", "ONLINE").nobodyStays()).isTrue();
  }

  @Test
  void workersThatAreWantedAgainHaveTheirDrainsCancelled() {
    at(0, "ONLINE", "ONLINE", "ONLINE", "ONLINE");
    fleet = fleet(4, 4);
    Departures step = at(5, "ONLINE", "ONLINE", "DRAINED", "DRAINING");
    assertThat(step.toCancel()).containsExactly("id2", "id3");
    assertThat(step.pending()).isEmpty();
  }

  @Test
  void theDrainOfAWorkerThatIsDownIsCancelledToo() {
    at(0, "ONLINE", "ONLINE", "ONLINE", "ONLINE");
    fleet = fleet(4, 4);
    assertThat(at(5, "ONLINE", "ONLINE", "DRAINING", "OFFLINE").toCancel())
        .containsExactly("id2", "id3");
  }

  @Test
  void aNewPodDoesNotInheritADrainThatWasGivenUp() {
    fleet = new Fleet(Map.of("w", 2), Map.of("w", 2), Set.of("w-0"));
    at(0, "ONLINE", "ONLINE");
    Departures last = at(3600, "DRAINING", "ONLINE");
    assertThat(last.toCancel()).containsExactly("id0");
    assertThat(last.toReplace()).containsExactly("w-0");
  }

  @Test
  void drainsWaitForTheWorkersThatWillTakeThePagesButNotForEver() {
    fleet = new Fleet(Map.of("new", 1, "w", 1), Map.of("new", 1, "w", 2), Set.of());
    Departures first = at(0, "ONLINE", "ONLINE");
    assertThat(first.arriving()).containsExactly("new-0");
    assertThat(first.toDrain()).isEmpty();

    List<Registration> whole =
        List.of(
            new Registration("id0", "w-0", "ONLINE"),
            new Registration("id1", "w-1", "ONLINE"),
            new Registration("id2", "new-0", "ONLINE"));
    assertThat(Departures.plan(fleet, whole, pending, LIMITS, START).toDrain())
        .containsExactly("id1");
    assertThat(at(1799, "ONLINE", "ONLINE").toDrain()).isEmpty();
    assertThat(at(1800, "ONLINE", "ONLINE").toDrain()).containsExactly("id1");
  }

  @Test
  void aWorkerThatWasDrainedByHandIsLeftAlone() {
    fleet = fleet(2, 2);
    assertThat(at(0, "ONLINE", "DRAINED").toCancel()).isEmpty();
  }

  @Test
  void aChosenWorkerIsDrainedAndThenReplaced() {
    fleet = new Fleet(Map.of("w", 3), Map.of("w", 3), Set.of("w-0"));
    Departures first = at(0, "ONLINE", "ONLINE", "ONLINE");
    assertThat(first.toDrain()).containsExactly("id0");
    assertThat(first.toReplace()).isEmpty();
    assertThat(at(5, "DRAINED", "ONLINE", "ONLINE").toReplace()).containsExactly("w-0");
  }

  @Test
  void anOldIdentityIsDeregisteredOnlyWhenNoPodCanStillTakeItUp() {
    fleet = fleet(2, 2);
    Registration old = new Registration("old", "w-0", "OFFLINE");
    Registration first = new Registration("a", "w-0", "ONLINE");
    Registration second = new Registration("b", "w-1", "ONLINE");

    assertThat(Departures.plan(fleet, List.of(old, first), pending, LIMITS, START).toDeregister())
        .isEmpty();
    assertThat(
            Departures.plan(fleet, List.of(old, first, second), pending, LIMITS, START)
                .toDeregister())
        .containsExactly("old");
  }

  private static Fleet fleet(int wanted, int replicas) {
    return new Fleet(Map.of("w", wanted), Map.of("w", replicas), Set.of());
  }

  private Departures at(long seconds, String... statuses) {
    List<Registration> ring =
        IntStream.range(0, statuses.length)
            .mapToObj(i -> new Registration("id" + i, "w-" + i, statuses[i]))
            .toList();
    Departures step = Departures.plan(fleet, ring, pending, LIMITS, START.plusSeconds(seconds));
    pending = step.pending();
    return step;
  }
}
