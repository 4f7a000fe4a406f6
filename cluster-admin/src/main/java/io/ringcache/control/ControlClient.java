package io.ringcache.control;

import com.google.common.base.Throwables;
import io.grpc.Channel;
import io.grpc.ClientInterceptors;
import io.grpc.ManagedChannel;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.MetadataUtils;
import io.ringcache.config.Settings;
import io.ringcache.control.v1.DescribeRequest;
import io.ringcache.control.v1.Description;
import io.ringcache.control.v1.WorkerControlGrpc;
import io.ringcache.membership.Worker;
import io.ringcache.membership.WorkerCaller;
import io.ringcache.trust.Channels;
import io.ringcache.trust.ClientTls;
import io.ringcache.trust.ClusterSecret;
import java.net.ConnectException;
import java.time.Duration;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Calls workers' web ports. No connection is kept between uses. Thread-safe. */
public final class ControlClient implements WorkerCaller {
  private static final Duration TIMEOUT = Duration.ofSeconds(3);

  private final CallProof proof;
  private final @Nullable ClientTls tls;

  public ControlClient(Settings settings, ClusterSecret secret) {
    proof = new CallProof(settings, secret);
    tls = ClientTls.of(settings);
  }

  @Override
  public Answer call(Worker worker, @Nullable UUID asker) {
    try {
      Description reply = describe(worker, asker);
      return new Alive(
          UUID.fromString(reply.getWorkerId()),
          UUID.fromString(reply.getInstanceId()),
          reply.getCachedBytes(),
          reply.getWentOnWithoutAsker());
    } catch (StatusRuntimeException e) {
      return isNoWorkerOfOurs(e) ? new Gone() : new Silent();
    } catch (IllegalArgumentException malformed) {
      return new Gone();
    }
  }

  private Description describe(Worker worker, @Nullable UUID asker) {
    DescribeRequest request =
        DescribeRequest.newBuilder().setAskerId(Objects.toString(asker, "")).build();
    try (Line line = connect(worker)) {
      return Channels.await(
          WorkerControlGrpc.newFutureStub(line.channel()).describe(request), TIMEOUT);
    }
  }

  /** A connection to a worker's web port, whose calls carry the proof. */
  public record Line(ManagedChannel connection, Channel channel) implements AutoCloseable {
    @Override
    public void close() {
      connection.shutdownNow();
    }
  }

  /** Blocks to look the host up. A failure is a {@link StatusRuntimeException}. */
  public Line connect(Worker worker) {
    ManagedChannel channel = Channels.openService(worker.host(), worker.webPort(), tls, TIMEOUT);
    return new Line(
        channel,
        ClientInterceptors.intercept(
            channel, MetadataUtils.newAttachHeadersInterceptor(proof.headers())));
  }

  private static boolean isNoWorkerOfOurs(StatusRuntimeException e) {
    return switch (e.getStatus().getCode()) {
      case UNAUTHENTICATED, UNIMPLEMENTED, NOT_FOUND -> true;
      default -> Throwables.getRootCause(e) instanceof ConnectException;
    };
  }
}
