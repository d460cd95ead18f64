using System;
using System.Collections;
using System.Collections.Generic;

namespace Packhouse.Play
{
    /// <summary>A read-only view of part of an array. Indexing it, and <c>foreach</c>, allocate nothing.</summary>
    /// <remarks>It stands in for <see cref="ReadOnlySpan{T}"/>, which code built for .NET Standard 2.1 cannot index on Mono 6.8.</remarks>
    /// <typeparam name="T">The type of the items.</typeparam>
    public readonly struct ReadOnlyItems<T> : IReadOnlyList<T>
    {
        private readonly T[] _array;
        private readonly int _first;

        internal ReadOnlyItems(T[] array, int first, int count)
        {
            _array = array;
            _first = first;
            Count = count;
        }

        /// <summary>The number of items.</summary>
        public int Count { get; }

        /// <summary>The item at an index, counting from 0.</summary>
        /// <exception cref="ArgumentOutOfRangeException">There is no such item.</exception>
        public ref readonly T this[int index]
        {
            get
            {
                if ((uint)index >= (uint)Count)
                {
                    throw new ArgumentOutOfRangeException(nameof(index));
                }

                return ref _array[_first + index];
            }
        }

        T IReadOnlyList<T>.this[int index] => this[index];

        /// <summary>Makes a view of a whole array, which it does not copy.</summary>
        public static implicit operator ReadOnlyItems<T>(T[] array) => new(array, 0, array.Length);

        /// <summary>Returns what <c>foreach</c> steps through the items with.</summary>
        public Enumerator GetEnumerator() => new(this);

        IEnumerator<T> IEnumerable<T>.GetEnumerator()
        {
            for (int index = 0; index < Count; index++)
            {
                yield return _array[_first + index];
            }
        }

        IEnumerator IEnumerable.GetEnumerator() => ((IEnumerable<T>)this).GetEnumerator();

        internal void CopyTo(T[] target, int targetIndex) => Array.Copy(_array ?? Array.Empty<T>(), _first, target, targetIndex, Count);

        /// <summary>Steps through the items.</summary>
        public struct Enumerator
        {
            private readonly T[] _array;
            private readonly int _end;
            private int _index;

            internal Enumerator(ReadOnlyItems<T> items)
            {
                _array = items._array;
                _index = items._first - 1;
                _end = items._first + items.Count;
            }

            /// <summary>The present item.</summary>
            public readonly ref readonly T Current => ref _array[_index];

            /// <summary>Moves to the next item, and returns whether there is one.</summary>
            public bool MoveNext() => ++_index < _end;
        }
    }
}
