package io.ringcache.etcd;

import com.google.protobuf.ByteString;
import io.etcd.jetcd.api.AlarmRequest;
import io.etcd.jetcd.api.ClusterGrpc;
import io.etcd.jetcd.api.KVGrpc;
import io.etcd.jetcd.api.MaintenanceGrpc;
import io.etcd.jetcd.api.MemberListRequest;
import io.etcd.jetcd.api.RangeRequest;
import io.ringcache.config.Hosts;
import io.ringcache.config.Settings;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * What one of etcd's endpoints says of itself.
 *
 * @param failure why it cannot serve the cluster's records
 * @param alarms such as {@code NOSPACE}
 * @param openAt its addresses beyond loopback, if it serves those who show no credentials
 */
public record EndpointHealth(
    URI endpoint, Optional<String> failure, List<String> alarms, List<String> openAt) {
  private static final Duration LIMIT = Duration.ofSeconds(3);
  private static final Etcd.Patience ONE_TRY = new Etcd.Patience(LIMIT, LIMIT, Duration.ZERO);

  /** Blocks for a few seconds at most. It only reads. */
  public static EndpointHealth of(Settings settings, URI endpoint) {
    RangeRequest read =
        RangeRequest.newBuilder().setKey(ByteString.copyFromUtf8(Etcd.prefixOf(settings))).build();
    try (Endpoints own = new Endpoints(settings, ONE_TRY, List.of(endpoint), true);
        Endpoints stranger = new Endpoints(settings, ONE_TRY, List.of(endpoint), false)) {
      own.call(channel -> KVGrpc.newFutureStub(channel).range(read));
      List<String> openAt =
          unlessRefused(
              () -> {
                stranger.call(channel -> KVGrpc.newFutureStub(channel).range(read));
                return outwardAddresses(stranger, endpoint);
              });
      return new EndpointHealth(
          endpoint, Optional.empty(), unlessRefused(() -> alarms(own)), openAt);
    } catch (EtcdException e) {
      return new EndpointHealth(
          endpoint, Optional.of(String.valueOf(e.getMessage())), List.of(), List.of());
    }
  }

  private static List<String> alarms(Endpoints etcd) {
    AlarmRequest request =
        AlarmRequest.newBuilder().setAction(AlarmRequest.AlarmAction.GET).build();
    return etcd
        .call(channel -> MaintenanceGrpc.newFutureStub(channel).alarm(request))
        .getAlarmsList()
        .stream()
        .map(alarm -> alarm.getAlarm().name())
        .distinct()
        .toList();
  }

  private static List<String> outwardAddresses(Endpoints etcd, URI endpoint) {
    Stream<String> advertised =
        etcd
            .call(
                channel ->
                    ClusterGrpc.newFutureStub(channel)
                        .memberList(MemberListRequest.getDefaultInstance()))
            .getMembersList()
            .stream()
            .flatMap(member -> member.getClientURLsList().stream());
    return Stream.concat(Stream.of(endpoint.toString()), advertised)
        .filter(url -> url.startsWith("http"))
        .filter(url -> !Hosts.isLoopback(url.replaceAll("^https?://|:\\d+/?$", "")))
        .distinct()
        .toList();
  }

  private static List<String> unlessRefused(Supplier<List<String>> question) {
    try {
      return question.get();
    } catch (EtcdException refused) {
      return List.of();
    }
  }
}
