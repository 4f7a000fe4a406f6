package io.ringcache.etcd;

import com.google.protobuf.ByteString;
import io.etcd.jetcd.api.Compare;
import io.etcd.jetcd.api.TxnRequest;

/** Writes that happen together, and only if every condition holds. Not safe for several threads. */
public final class Transaction {
  private final String prefix;
  private final TxnRequest.Builder request = TxnRequest.newBuilder();

  Transaction(String prefix) {
    this.prefix = prefix;
  }

  /** Requires that a key was last written at a revision; 0 requires that it is absent. */
  public Transaction ifRevision(String key, long revision) {
    compare(key, Compare.CompareTarget.MOD).setModRevision(revision);
    return this;
  }

  public Transaction ifValue(String key, byte[] value) {
    compare(key, Compare.CompareTarget.VALUE).setValue(ByteString.copyFrom(value));
    return this;
  }

  /** Writes a key, which lasts as long as the lease, or for good if the lease is 0. */
  public Transaction put(String key, byte[] value, long lease) {
    request
        .addSuccessBuilder()
        .getRequestPutBuilder()
        .setKey(fullKey(key))
        .setValue(ByteString.copyFrom(value))
        .setLease(lease);
    return this;
  }

  /** Writes a key for good, unless it exists. The other writes happen either way. */
  public Transaction putIfAbsent(String key, byte[] value) {
    Transaction inner = new Transaction(prefix).ifRevision(key, 0).put(key, value, 0);
    request.addSuccessBuilder().setRequestTxn(inner.toRequest());
    return this;
  }

  public Transaction delete(String key) {
    request.addSuccessBuilder().getRequestDeleteRangeBuilder().setKey(fullKey(key));
    return this;
  }

  TxnRequest toRequest() {
    return request.build();
  }

  private Compare.Builder compare(String key, Compare.CompareTarget target) {
    return request
        .addCompareBuilder()
        .setKey(fullKey(key))
        .setTarget(target)
        .setResult(Compare.CompareResult.EQUAL);
  }

  private ByteString fullKey(String key) {
    return ByteString.copyFromUtf8(prefix + key);
  }
}
