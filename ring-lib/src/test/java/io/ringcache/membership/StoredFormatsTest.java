package io.ringcache.membership;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringcache.etcd.Entry;
import io.ringcache.ring.Provider;
import io.ringcache.ring.RingSettings;
import io.ringcache.trust.ClusterSecret;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** The samples are what users have stored. Add new ones for a new format; never change these. */
class StoredFormatsTest {
  private static final Path SAMPLES = Path.of("src/test/resources/formats/1");
  private static final Signer SIGNER =
      new Signer(ClusterSecret.of("the secret of the samples"), "/s/");
  private static final UUID ID = new UUID(1, 1);
  private static final UUID INSTANCE = new UUID(2, 2);
  private static final RingSettings DYNAMIC =
      new RingSettings(true, 2000, Provider.DEFAULT, 10L << 30, 64L << 20, 1 << 20);
  private static final RingSettings STATIC =
      new RingSettings(false, 500, Provider.CAPACITY, 1L << 30, 8L << 20, 1 << 20);
  private static final Worker WORKER =
      new Worker(ID, "cache-0.test", 29998, 30000, 5L << 30, WorkerStatus.OFFLINE);
  private static final ClusterView VIEW = ClusterView.of(STATIC, List.of(WORKER));

  private static final Map<String, Content> RECORDS =
      Map.of(
          "settings",
          new Content.Shared(STATIC, DYNAMIC),
          "edition",
          new Content.Edition(7, false),
          "leader",
          new Content.Presence(INSTANCE, false),
          "leases/" + ID,
          new Content.Presence(INSTANCE, true),
          "frees",
          new Content.Freed(new Frees(List.of(Frees.Free.of(9, "s3://b/old")))),
          "mounts/data",
          Content.Mount.of(new byte[] {1, 2, 3}),
          "rings/earlier",
          new Content.HeldRing("an announcement"),
          "lost/" + ID,
          new Content.Lost(WORKER, Instant.ofEpochMilli(1_800_000_000_000L)),
          "workers/" + ID,
          new Content.Registration(
              WORKER,
              INSTANCE,
              3,
              DYNAMIC,
              Duration.ofSeconds(15),
              Drain.UNDER_WAY,
              List.of(new Holding("earlier", ID))));

  @Test
  void everyKindOfRecordInEtcdIsRead() throws IOException {
    for (String key : RECORDS.keySet()) {
      assertThat(read(key)).as(key).isEqualTo(RECORDS.get(key));
    }
    assertThat(Content.class.getPermittedSubclasses())
        .as("each kind needs a sample")
        .filteredOn(kind -> kind != Content.Unreadable.class)
        .allMatch(kind -> RECORDS.values().stream().anyMatch(kind::isInstance));
  }

  @Test
  void aRecordOfALaterReleaseIsKnownAsSuch() {
    byte[] later = "{\"version\":2}\nsigned in another way".getBytes(StandardCharsets.UTF_8);
    assertThat(SIGNER.decode(new Entry("settings", later, 1, 0)))
        .isInstanceOfSatisfying(
            Content.Unreadable.class, record -> assertThat(record.fromAnotherRelease()).isTrue());
  }

  @Test
  void aWorkersSavedRingIsRead() {
    Memory.Saved saved = new Memory(SAMPLES, SIGNER).load().orElseThrow();
    assertThat(saved.worker()).contains(ID);
    assertThat(saved.view().settings()).isEqualTo(STATIC);
    assertThat(saved.view().workers()).containsExactly(WORKER);
    assertThat(saved.records().edition()).isEqualTo(RECORDS.get("edition"));
  }

  /** Holdings name a ring by its layout, so two releases in one cluster must agree on it. */
  @Test
  void aRingsLayoutKeepsItsName() {
    assertThat(VIEW.layout()).isEqualTo("a939cb9a472192d3");
  }

  private static Content read(String key) throws IOException {
    return SIGNER.decode(new Entry(key, Files.readAllBytes(SAMPLES.resolve("etcd/" + key)), 1, 0));
  }
}
