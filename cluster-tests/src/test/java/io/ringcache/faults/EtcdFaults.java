package io.ringcache.faults;

import io.restassured.path.json.JsonPath;
import io.ringcache.harness.Etcd;
import io.ringcache.harness.Waiting;
import java.util.List;

/** What happens to etcd, and what its operator then does. */
record EtcdFaults(Quorum etcd) {
  /** One argument of a command may not be much longer. */
  private static final String JUNK = "x".repeat(120_000);

  Cure inject(Trouble trouble) {
    Etcd leader = etcd.leader();
    return switch (trouble) {
      case KILL_ETCD_LEADER -> kill(List.of(leader));
      case LOSE_QUORUM -> kill(etcd.members.stream().filter(each -> each != leader).toList());
      case KILL_ETCD -> kill(etcd.members);
      case FREEZE_ETCD_LEADER -> Cure.afterFreezing(leader.process());
      case FREEZE_ETCD -> {
        etcd.members.forEach(member -> member.process().signal("STOP"));
        yield () -> etcd.members.forEach(member -> member.process().signal("CONT"));
      }
      case ISOLATE_ETCD_LEADER -> {
        leader.host().cutFrom(etcd.hosts().stream().filter(h -> !h.equals(leader.host())).toList());
        yield leader.host()::mend;
      }
      case WIPE_ETCD -> {
        etcd.members.forEach(Etcd::wipe);
        yield etcd::startEmpty;
      }
      case RESTORE_ETCD_SNAPSHOT -> {
        etcd.restoreSnapshot();
        yield () -> etcd.start(etcd.members);
      }
      case COMPACT_ETCD -> {
        compact();
        yield Cure.NONE;
      }
      case FILL_ETCD_QUOTA -> fillQuota();
      default -> throw new IllegalArgumentException(trouble.name());
    };
  }

  private Cure kill(List<Etcd> victims) {
    victims.forEach(member -> member.process().kill());
    return () -> etcd.start(victims);
  }

  private void compact() {
    // A write first, because etcd refuses to compact at the same revision twice.
    Waiting.await("etcd is compacted")
        .until(
            () -> {
              etcd.control("del", "/junk");
              etcd.control("put", "/junk", "");
              String revision =
                  JsonPath.from(etcd.insist("get", "/junk", "--write-out=json"))
                      .getString("header.revision");
              return etcd.control("compact", "--physical", revision).status() == 0;
            });
  }

  private Cure fillQuota() {
    Waiting.await("etcd is full")
        .until(() -> etcd.control("put", "/junk", JUNK).err().contains("space exceeded"));
    return () -> {
      compact();
      etcd.insist("defrag");
      Waiting.await("etcd takes writes")
          .until(
              () -> {
                etcd.control("alarm", "disarm");
                return etcd.control("put", "/junk", "").status() == 0;
              });
    };
  }
}
